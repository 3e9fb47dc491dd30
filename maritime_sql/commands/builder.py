"""Builds a Typer command from a command's options class."""

import inspect
from collections.abc import Sequence
from dataclasses import Field
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from maritime_sql.catalog import Command, options_class
from maritime_sql.commands.calling import call_command
from maritime_sql.commands.declared import declared_options, flags_of
from maritime_sql.options.base import kind_of

_FILES_HELP = (
    "FILE is a file, a folder, a glob, - for standard input, or a SQL query. "
    "Without one, an analysis reads what `load` has stored."
)
_CONFIG_HELP = "Take options from this TOML file; those given here win."


def build_command(command: Command) -> Any:
    options = options_class(command)

    def call(**values: Any) -> None:
        # Typer gives None for an option left out, and the options class knows its default.
        call_command(command, {name: value for name, value in values.items() if value not in (None, [])})

    parameters = [_parameter_for(declared) for declared in declared_options(command).values()]
    parameters.append(_parameter("config", str, typer.Option("--config", help=_CONFIG_HELP, metavar="FILE")))
    parameters.append(_parameter("quiet", bool, typer.Option("--quiet", help="Print nothing but errors.")))
    if command.argument:
        kind = list[str] if command.takes_a_list else str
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
    described, kind = declared.metadata["option"], kind_of(declared.type)
    text, metavar = described.help, described.metavar
    if kind is not bool and declared.default not in (None, ()):
        text += f"  [default: {declared.default}]"
    choices: list[str] = []
    if get_origin(kind) is Literal:
        choices = list(get_args(kind))
        kind, metavar = str, "|".join(choices)
    elif get_origin(kind) is Sequence:
        kind = list[str]
    complete = (lambda: choices) if choices else None
    info = typer.Option(
        "/".join(flags_of(declared)), help=text, metavar=metavar, show_default=False, autocompletion=complete
    )
    return _parameter(declared.name, kind, info)
