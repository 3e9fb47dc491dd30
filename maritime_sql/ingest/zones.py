"""The time zone that a header or a value names."""

import re

from maritime_sql.ingest.names import snake_case
from maritime_sql.options.reading import parse_zone

_OFFSETS = {
    **dict.fromkeys(("utc", "gmt", "zulu", "z"), 0),
    **{"cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "sgt": 8, "hkt": 8, "awst": 8, "jst": 9, "kst": 9},
    **{
        "aest": 10,
        "aedt": 11,
        "nzst": 12,
        "nzdt": 13,
        "edt": -4,
        "est": -5,
        "pdt": -7,
        "pst": -8,
        "hst": -10,
    },
    **dict.fromkeys(("beijing", "北京时间"), 8),
}
_LOCAL_WORDS = {"local", "lt", "cst", "cdt", "ist", "bst", "ast", "mst", "当地时间"}
"""These say that a time is not UTC, but not which zone it is in."""
_OFFSET = r"([+-]?) ?(\d\d?)(?::?([0-5]\d)|[.,](\d+))?"
_IANA_NAME = re.compile(r"[A-Z][a-z]+/[A-Za-z_/-]+")


def zone_in_header(header: str) -> str | None:
    """A name, an offset, or "local" for an unknown zone that is not UTC.

    >>> [zone_in_header(header) for header in ("Timestamp (UTC+8)", "dateTimeUTC", "Local time", "time")]
    ['+08:00', 'UTC', 'local', None]
    """
    header = re.sub(r"(?i)(utc|gmt)(?:[_ ]?plus[_ ]?|(?=\d))", r"\1+", header)
    header = re.sub(r"(?i)(utc|gmt)[_ ]?minus[_ ]?", r"\1-", header)
    for written in (
        *_IANA_NAME.findall(header),
        *re.findall(r"(?i)(?:utc|gmt|[(\[])[ _]?([+\u2212-] ?\d[\d:.,]*)", header),
    ):
        if zone := zone_of(written):
            return zone
    words = snake_case(header).split("_")
    if _LOCAL_WORDS & set(words):
        return "local"
    is_utc = header.lower().endswith(("utc", "gmt"))
    return next((zone_of(word) for word in words if word in _OFFSETS), "UTC" if is_utc else None)


def zone_of(written: str, per_hour: int = 1) -> str | None:
    """The zone as the macro `local_to_utc` takes it, or None if the text is not one.

    A bare number is an offset in hours, or in a unit of which an hour has `per_hour`.

    >>> [zone_of(text) for text in ("UTC-3", "5.5", "JST", "Europe/Oslo", "Z", "CST")]
    ['-03:00', '+05:30', '+09:00', 'Europe/Oslo', 'UTC', None]
    """
    text = written.strip().lower().replace("\u2212", "-")
    if per_hour > 1 and re.fullmatch(r"[-+]?\d+(\.0+)?", text):
        text = str(float(text) / per_hour)
    if text in _OFFSETS:
        text = str(_OFFSETS[text])
    if offset := re.fullmatch(rf"(?:utc|gmt)? ?{_OFFSET}", text):
        sign, hours, minutes, fraction = offset.groups()
        total_min = 60 * int(hours) + int(minutes or 0) + round(60 * float(f"0.{fraction or 0}"))
        if total_min > 14 * 60:
            return None
        return f"{sign or '+'}{total_min // 60:02}:{total_min % 60:02}" if total_min else "UTC"
    if not _IANA_NAME.fullmatch(written.strip()):
        return None
    try:
        parse_zone(written.strip())
    except ValueError:
        return None
    return written.strip()


def zone_words(zone: str) -> str:
    return f"UTC{zone}" if zone[0] in "+-" else zone
