"""Options for reading any input."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo

from maritime_sql.options.base import option, within
from maritime_sql.options.run import RunOptions


def parse_zone(name: str) -> tzinfo:
    if name == "UTC":
        return UTC
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a zone such as Europe/Oslo or UTC") from None


def parse_delimiter(text: str) -> str:
    delimiter = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}.get(
        text.lower(), text
    )
    if delimiter == "spaces":
        return delimiter
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter.isalnum() or delimiter in '"\r\n\0':
        raise ValueError(
            f"{text!r} is not one character such as ';' or ' ', or one of the words tab and spaces"
        )
    return delimiter


@dataclass(kw_only=True, eq=False, repr=False)
class ReadingOptions(RunOptions):
    column: Sequence[str] = option(
        (), "Read FIELD from the column NAME, or leave it out with FIELD=none. Can be repeated.", "FIELD=NAME"
    )
    delimiter: str | None = option(
        None,
        "What stands between the values of a text file: one character, tab, or spaces for any run of them. "
        "By default it is recognised.",
        "CHAR",
        parse_delimiter,
    )
    encoding: str = option("utf-8", "The encoding of the input's text files, such as cp1252.", "NAME")
    sheet: str | None = option(
        None, "The sheet of a workbook to read. By default, the longest and all with the same header.", "NAME"
    )
    max_rejects: float = option(
        0.5, "Fail if more than this share of the rows cannot be used.", "SHARE", within(0, 1)
    )


@dataclass(kw_only=True, eq=False, repr=False)
class TimedReadingOptions(ReadingOptions):
    time_format: str | None = option(None, "How times are written, such as '%d/%m/%Y %H:%M'.", "FORMAT")
    timezone: str = option(
        "UTC",
        "The time zone, such as Europe/Oslo, of times for which the input gives none.",
        "ZONE",
        parse_zone,
    )
