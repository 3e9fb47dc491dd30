"""Decodes a stretch of an NMEA log to rows on standard output. `nmea.py` starts one per core."""

import os
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from pyais.exceptions import AISBaseException

from maritime_sql.ingest.nmea_messages import Message, messages

_POSITION_BITS = {1: 137, 2: 137, 3: 137, 4: 134, 18: 133, 19: 271, 27: 94}
"""By message type: a shorter payload would be decoded to a wrong place."""
_STATIC_TYPES = (5, 24)
_PRINTABLE = bytes(byte if 32 <= byte < 127 else ord("?") for byte in range(256))
_NO_POSITION, _NO_DETAILS = "\t" * 5, "\t" * 6


def row(message: Message) -> str:
    """The values of `nmea.COLUMNS`. Only a row that may be rejected carries its text."""
    number, line, written_time, sentence = message
    time = written_time.decode() if written_time.isdigit() else _printable(written_time)
    if isinstance(sentence, str):
        return _reject(number, line, sentence)
    kind = sentence.ais_id
    if kind not in _POSITION_BITS and kind not in _STATIC_TYPES:
        return _reject(number, line, "another kind of message")
    try:
        said: Any = sentence.decode()
    except (AISBaseException, ValueError):
        return _reject(number, line, "undecodable message")
    if len(sentence.bv) < _POSITION_BITS.get(kind, 160):
        return _reject(number, line, "undecodable message")
    start = f"{number}\t{said.mmsi}\t{time}\t{kind}"
    if kind in _STATIC_TYPES:
        return f"{start}\t{_NO_POSITION}\t{_details(said)}\t\t{_printable(line)}\n"
    lon, lat = said.lon, said.lat
    if kind <= 3:
        motion = f"{said.speed}\t{said.course}\t{said.heading}\t{int(said.status)}"
    elif kind == 4:
        motion = "\t\t\t"
    elif kind == 27:
        motion = f"{said.speed}\t{said.course}\t\t{int(said.status)}"
    else:
        motion = f"{said.speed}\t{said.course}\t{said.heading}\t"
    is_sound = (
        kind != 4 and -180 <= lon <= 180 and -90 <= lat <= 90 and len(time) in (10, 13) and time.isdigit()
    )
    verdict = "\t" if is_sound else f"{'' if time else 'no time'}\t{_printable(line)}"
    details = _details(said) if kind == 19 else _NO_DETAILS
    return f"{start}\t{lon}\t{lat}\t{motion}\t{details}\t{verdict}\n"


def _details(said: Any) -> str:
    def value(name: str) -> Any:
        return getattr(said, name, None) or 0

    details = [*map(value, ("shipname", "imo", "callsign")), int(value("ship_type")), value("destination")]
    return "\t".join(
        str(each or "") for each in (*details, value("to_bow") + value("to_stern"), value("draught"))
    )


def _reject(number: int, line: bytes, reason: str) -> str:
    return f"{number}\t\t\t\t{_NO_POSITION}\t{_NO_DETAILS}\t{reason}\t{_printable(line)}\n"


def _printable(text: bytes) -> str:
    return text[:1000].translate(_PRINTABLE).decode()


def rows(
    path: Path, offset: int, first_read: int, first_owned: int, end_owned: int, end_read: int
) -> Iterator[str]:
    """The messages that start on the owned lines. The lines around them are read for their other parts."""
    with path.open("rb") as log:
        log.seek(offset)
        for message in messages(enumerate(islice(log, end_read - first_read), first_read)):
            if first_owned <= message[0] < end_owned:
                yield row(message)


if __name__ == "__main__":
    with os.fdopen(sys.stdout.fileno(), "w", 1 << 20, "ascii", newline="\n") as out:
        out.writelines(rows(Path(sys.argv[1]), *map(int, sys.argv[2:])))
