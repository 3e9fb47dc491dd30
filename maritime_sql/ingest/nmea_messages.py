"""Lines of a receiver's log to AIS messages, each with the time that the log gives it."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache, reduce
from operator import xor

from pyais.exceptions import AISBaseException
from pyais.messages import AISSentence

FRAGMENT_LINES = 200
"""The parts of a message lie within this many lines."""

_TAG_TIME = re.compile(rb"(?:^|,)c:(\d+(?:\.\d+)?)")
_TAG_GROUP = re.compile(rb"(?:^|,)(?:g:\d+-\d+-|\dG\d+:)(\w+)")
_TRAILING_TIME = re.compile(rb"[,;\s](\d{10}(?:\d{3}|\.\d+)?|\d{4}-\d\d-\d\d[T ][^,;]+)(?=[,;\s]|$)")

Message = tuple[int, bytes, bytes, AISSentence | str]
"""Its first line's number, its text, its time as written, and its sentence or the reason that it has none."""


def messages(lines: Iterable[tuple[int, bytes]]) -> Iterator[Message]:
    """A tag block's time comes first, then that of a `$PGHP` line before, then one beside the sentence."""
    waiting: dict[object, tuple[int, list[bytes], bytes, list[AISSentence]]] = {}
    announced = b""
    for number, line in lines:
        line = line.strip()
        start = line.find(b"!")
        if start < 0 or line[start + 3 : start + 5] != b"VD":
            if b"$PGHP,1," in line:
                announced = _gatehouse_time(line)
            elif line.startswith(b"\\") and line.endswith(b"\\"):
                announced = (_tags(line) or (b"", b""))[0] or announced
            elif line and b"$" not in line and not line.startswith((b"#", b"!")):
                yield number, line, b"", "not a sentence"
            continue
        end = line.find(b"*", start) + 3
        time, group, announced = announced, b"", b""
        if start and line[0] == ord("\\"):
            tags = _tags(line[:start])
            if tags is None:
                yield number, line, b"", "bad checksum"
                continue
            time, group = tags[0] or time, tags[1]
        elif start and not time:
            time = line[:start].strip(b" \t,;[]")
        if not time and end < len(line) and (trailing := _TRAILING_TIME.findall(line, end)):
            time = trailing[-1]
        try:
            sentence = AISSentence(line[start:end])
        except (AISBaseException, ValueError):
            yield number, line, time, "not a sentence"
            continue
        if not sentence.is_valid:
            yield number, line, time, "bad checksum"
        elif sentence.frag_cnt == 1:
            yield number, line, time, sentence
        else:
            key = group, sentence.talker_id, sentence.channel, sentence.seq_id, sentence.frag_cnt
            first, texts, first_time, parts = waiting.pop(key, (number, [], b"", []))
            if parts and (sentence.frag_num != parts[-1].frag_num + 1 or number - first > FRAGMENT_LINES):
                yield first, b" ".join(texts), first_time, "incomplete message"
                first, texts, first_time, parts = number, [], b"", []
            texts, parts, time = [*texts, line], [*parts, sentence], first_time or time
            if len(parts) == sentence.frag_cnt:
                yield first, b" ".join(texts), time, AISSentence.assemble_from_iterable(parts)
            else:
                waiting[key] = first, texts, time, parts
    for first, texts, time, _ in waiting.values():
        yield first, b" ".join(texts), time, "incomplete message"


@lru_cache(maxsize=256)
def _tags(blocks: bytes) -> tuple[bytes, bytes] | None:
    """The time and group in a line's tag blocks, or None if a checksum fails."""
    fields = b""
    for block in filter(None, blocks.split(b"\\")):
        body, star, checksum = block.partition(b"*")
        # Kystverket puts the group in front without renewing the checksum.
        summed = (body, body.partition(b",")[2]) if body.startswith(b"g:") else (body,)
        if star and checksum.upper().zfill(2) not in [b"%02X" % reduce(xor, each, 0) for each in summed]:
            return None
        fields += b"," + body
    time, group = _TAG_TIME.search(fields), _TAG_GROUP.search(fields)
    return time[1] if time else b"", group[1] if group else b""


def _gatehouse_time(line: bytes) -> bytes:
    """Milliseconds since 1970, or nothing if the line is damaged."""
    body, _, checksum = line.partition(b"$")[2].partition(b"*")
    try:
        year, month, day, hour, minute, second, millisecond = map(int, body.split(b",")[2:9])
        moment = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
        is_sound = reduce(xor, body) == int(checksum[:2], 16)
    except (ValueError, OverflowError):
        return b""
    return b"%d" % (int(moment.timestamp()) * 1000 + millisecond) if is_sound else b""
