"""The package's exceptions. Each message gives the cause and a hint, and the command line exits with 2."""

_is_command_line = False


def name_options_as_flags() -> None:
    """The command line calls this once, before it makes any message."""
    global _is_command_line
    _is_command_line = True


def flag_of(name: str) -> str:
    return "--" + name.removesuffix("_").replace("_", "-")


def option_name(name: str, value: object = None) -> str:
    """An option as the user would type it: a flag on the command line, and a keyword in Python.

    >>> print(option_name("min_count"), option_name("method", "iga"), option_name("replace", True))
    min_count method='iga' replace=True
    """
    if not _is_command_line:
        return name if value is None else f"{name}={value!r}"
    flag = flag_of(f"no_{name}" if value is False else name)
    return flag if value is None or isinstance(value, bool) else f"{flag} {value}"


class MaritimeError(Exception):
    """The base of every error that the package raises on purpose."""


class OptionError(MaritimeError):
    """An option is unknown, has a senseless value, or conflicts with another."""


class InputError(MaritimeError):
    """The input is missing, unreadable or ambiguous."""


class BudgetError(MaritimeError):
    """The run would pass a stated limit, so it stopped early."""


class StorageError(MaritimeError):
    """A database, output folder or spill folder cannot be used."""


class StepError(MaritimeError):
    """The engine failed in a SQL step."""

    def __init__(self, step: str, sql: str, cause: str) -> None:
        super().__init__(f"SQL step {step} failed: {cause}\n\n{sql.strip()}")
        self.step = step
        self.sql = sql
        self.cause = cause
