"""How to read an input, parsed from the options."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Self

from maritime_sql.errors import OptionError, option_name
from maritime_sql.ingest.hints import column_option
from maritime_sql.options.reading import ReadingOptions, TimedReadingOptions, parse_delimiter


class ReadingConfig(NamedTuple):
    chosen: Mapping[str, str] = MappingProxyType({})
    """The column that `--column` names for each field."""
    encoding: str = "utf-8"
    delimiter: str | None = None
    sheet: str | None = None
    time_format: str | None = None
    timezone: str = "UTC"
    side_flag: str | None = None
    """The option that names the file, if it is not the main input. The reading options do not apply to it."""

    @classmethod
    def of(cls, options: ReadingOptions) -> Self:
        delimiter = parse_delimiter(options.delimiter) if options.delimiter else None
        config = cls(chosen_columns(options.column), options.encoding, delimiter, options.sheet)
        if isinstance(options, TimedReadingOptions):
            return config._replace(time_format=options.time_format, timezone=options.timezone)
        return config

    def column_hint(self, field: str, *, has_misfit: bool = False) -> str:
        if self.side_flag:
            return f"In a file for {self.side_flag}, give that column the header {field}."
        insisting = ", which also takes a column that does not seem to fit" if has_misfit else ""
        return f"Name it with {column_option(**{field: 'NAME'})}{insisting}."


def chosen_columns(pairs: Sequence[str]) -> dict[str, str]:
    """The `--column FIELD=NAME` options, as names by field."""
    chosen = {}
    for pair in pairs:
        field, _, name = pair.partition("=")
        if not (field.strip() and name.strip()):
            raise OptionError(f"{option_name('column')}: {pair!r} is not FIELD=NAME, such as lon=Longitude.")
        chosen[field.strip().lower()] = name.strip()
    return chosen
