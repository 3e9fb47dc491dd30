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


@dataclass(kw_only=True, eq=False, repr=False)
class ReadingOptions(RunOptions):
    column: Sequence[str] = option((), "Take FIELD from the column NAME. Can be repeated.", "FIELD=NAME")
    encoding: str = option("utf-8", "The encoding of text files.", "NAME")
    sheet: str | None = option(
        None, "The sheet of a workbook; by default the longest, and those like it.", "NAME"
    )
    max_rejects: float = option(
        0.5, "Fail if more than this share of rows are rejects.", "SHARE", within(0, 1)
    )


@dataclass(kw_only=True, eq=False, repr=False)
class TimedReadingOptions(ReadingOptions):
    time_format: str | None = option(None, "How times are written, such as '%d/%m/%Y %H:%M'.", "FORMAT")
    timezone: str = option("UTC", "The zone of times that name none.", "ZONE", parse_zone)
