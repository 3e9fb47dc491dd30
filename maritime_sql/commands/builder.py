"""Builds a Typer command from a command's options class."""

import inspect
import sys
from collections.abc import Sequence
from dataclasses import Field
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

import maritime_sql
from maritime_sql.catalog import Command
from maritime_sql.commands.declared import declared_options, options_class
from maritime_sql.commands.printing import print_result
from maritime_sql.errors import flag_of
from maritime_sql.options.base import kind_of

_FILES_HELP = "FILE is a file, a folder, a glob, or - for standard input."
_CONFIG_HELP = "Take options from this TOML file; those given here win."


def build_command(command: Command) -> Any:
    options = options_class(command)

    def call(config: str | None = None, **values: Any) -> None:
        # Typer gives None for an option left out, and the options class knows its default.
        given = {name: value for name, value in values.items() if value is not None and value != []}
        if config:
            from maritime_sql.commands.config import read_config

            given = read_config(Path(config), command) | given
        source, quiet = given.pop("source", None), given.pop("quiet", False)
        if "progress" in options.__dataclass_fields__:
            given["progress"] = sys.stderr.isatty() and not quiet
        if command.handler:
            import_module(f"maritime_sql.commands.{command.handler}").run(source or None, given, quiet)
            return
        with getattr(maritime_sql, command.function)(source or None, **given, exits_after=True) as result:
            if not quiet:
                print_result(result, given)

    parameters = [_parameter_for(declared) for declared in declared_options(command).values()]
    parameters.append(_parameter("config", str, typer.Option("--config", help=_CONFIG_HELP, metavar="FILE")))
    parameters.append(_parameter("quiet", bool, typer.Option("--quiet", help="Print nothing but errors.")))
    if command.argument:
        kind = str if command.argument == "QUERY" else list[str]
        # Hidden from the list, where Typer would show its Python type. The usage line has it.
        argument = typer.Argument(metavar=command.argument, hidden=True)
        parameters.insert(0, _parameter("source", kind, argument))
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    vars(call)["__signature__"] = inspect.Signature(parameters)
    single = typer.Typer(rich_markup_mode=None, add_completion=False)
    single.command(
        command.name.split()[-1],
        help=inspect.cleandoc(options.__doc__ or "") + f"\n\n{_FILES_HELP}" * (command.argument == "FILE"),
        epilog=example_of(command),
    )(call)
    return typer.main.get_command(single)


def example_of(command: Command) -> str:
    # The backspace keeps Click from wrapping the line, so that it can be pasted.
    return f"\b\nExample:\n  maritime-sql {options_class(command).EXAMPLE}"


def _parameter(name: str, kind: Any, info: object) -> inspect.Parameter:
    annotation = Annotated[kind | None, info]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _parameter_for(declared: Field[Any]) -> inspect.Parameter:
    described, kind, flag = (
        declared.metadata["option"],
        kind_of(declared.type),
        flag_of(declared.name.removesuffix("_")),
    )
    text, metavar = described.help, described.metavar
    if kind is bool:
        flag += f"/--no-{flag[2:]}" if declared.default is not False else ""
    elif declared.default not in (None, ()):
        text += f"  [default: {declared.default}]"
    choices: list[str] = []
    if get_origin(kind) is Literal:
        choices = list(get_args(kind))
        kind, metavar = str, "|".join(choices)
    elif get_origin(kind) is Sequence:
        kind = list[str]
    complete = (lambda: choices) if choices else None
    info = typer.Option(flag, help=text, metavar=metavar, show_default=False, autocompletion=complete)
    return _parameter(declared.name, kind, info)
