"""The package's exceptions. Each message names the cause and the mend, and the CLI exits with 2."""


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
