"""The Typer app, for help, completion and mistakes. A command is built only when it is named."""

from typing import Any, ClassVar

import typer
from typer.core import TyperCommand, TyperGroup

from maritime_sql import __version__
from maritime_sql.catalog import COMMANDS, GROUPS
from maritime_sql.commands.builder import build_command, example_of


class LazyGroup(TyperGroup):
    prefix: ClassVar[str] = ""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for command in COMMANDS:
            if command.name.startswith(self.prefix):
                word = command.name.removeprefix(self.prefix).split()[0]
                purpose = GROUPS.get(self.prefix + word, command.purpose)
                self.commands[word] = TyperCommand(word, help=purpose)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """Put the real command in the place of the entry that the list of commands shows."""
        name = self.prefix + args[0]
        if name in GROUPS:
            group = type("Group", (LazyGroup,), {"prefix": f"{name} "})
            self.commands[name] = group(
                name=name,
                help=GROUPS[name],
                epilog=_example(name),
                no_args_is_help=True,
                rich_markup_mode=None,
            )
        for command in COMMANDS:
            if command.name == name:
                self.commands[args[0]] = build_command(command)
        return super().resolve_command(ctx, args)


def _example(group: str) -> str:
    first = next(command for command in COMMANDS if command.name.startswith(f"{group} "))
    return example_of(first)


# Plain help, because importing Rich takes longer than everything else in `--help`.
app = typer.Typer(cls=LazyGroup, rich_markup_mode=None, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"maritime-sql {__version__}")
        raise typer.Exit


@app.callback(epilog="Example: maritime-sql demo")
def _root(
    version: bool = typer.Option(False, "--version", help="Show the version.", callback=_print_version),
) -> None:
    """Maritime analytics in SQL, on DuckDB."""
