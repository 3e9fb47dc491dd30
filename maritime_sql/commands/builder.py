"""Builds a Typer command from a command's options class."""

import inspect
import sys
from collections.abc import Sequence
from dataclasses import Field, fields
from importlib import import_module
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

import maritime_sql
from maritime_sql.catalog import Command
from maritime_sql.commands.printing import print_result
from maritime_sql.options.base import Options, flag_of, kind_of


def options_class(command: Command) -> type[Options]:
    module, _, name = command.options.rpartition(".")
    found: type[Options] = getattr(import_module(f"maritime_sql.options.{module}"), name)
    return found


def build_command(command: Command) -> Any:
    options = options_class(command)

    def call(source: Any = None, quiet: bool | None = None, **values: Any) -> None:
        # Typer gives None for an option left out, and the options class knows its default.
        given = {name: value for name, value in values.items() if value is not None and value != []}
        if "progress" in options.__dataclass_fields__:
            given["progress"] = sys.stderr.isatty() and not quiet
        if command.handler:
            import_module(f"maritime_sql.commands.{command.handler}").run(source or None, given, bool(quiet))
            return
        with getattr(maritime_sql, command.function)(source or None, **given) as result:
            if not quiet:
                print_result(result, given)

    parameters = [_parameter_for(declared) for declared in _own_options_first(options)]
    parameters.append(_parameter("quiet", bool, typer.Option("--quiet", help="Print nothing but errors.")))
    if command.argument:
        kind = list[str] if command.argument == "FILE" else str
        parameters.insert(0, _parameter("source", kind, typer.Argument(metavar=command.argument)))
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    vars(call)["__signature__"] = inspect.Signature(parameters)
    single = typer.Typer(rich_markup_mode=None, add_completion=False)
    single.command(
        command.name.split()[-1],
        help=inspect.cleandoc(options.__doc__ or ""),
        epilog=f"\b\nExample:\n  maritime-sql {options.EXAMPLE}",
    )(call)
    return typer.main.get_command(single)


def _own_options_first(options: type[Options]) -> list[Field[Any]]:
    declared = {each.name: each for each in fields(options) if "option" in each.metadata}
    names = (name for owner in options.__mro__ for name in inspect.get_annotations(owner))
    return [declared[name] for name in dict.fromkeys(names) if name in declared]


def _parameter(name: str, kind: Any, info: object) -> inspect.Parameter:
    annotation = Annotated[kind | None, info]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _parameter_for(declared: Field[Any]) -> inspect.Parameter:
    described, kind, flag = declared.metadata["option"], kind_of(declared.type), flag_of(declared.name)
    text, metavar = described.help, described.metavar
    if kind is bool:
        flag += f"/--no-{flag[2:]}" if declared.default is not False else ""
    elif declared.default not in (None, ()):
        text += f"  [default: {declared.default}]"
    if get_origin(kind) is Literal:
        kind, metavar = str, "|".join(get_args(kind))
    elif get_origin(kind) is Sequence:
        kind = list[str]
    return _parameter(declared.name, kind, typer.Option(flag, help=text, metavar=metavar, show_default=False))
