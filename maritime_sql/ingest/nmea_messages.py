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
# A count since 1970, fourteen digits of date and time, or a date and a time of day with any zone.
_TIME = re.compile(
    rb"(?<![\w.])(\d{10}(?:\d{3}|\.\d+)?|(?:19|20)\d{6}[T_-]?\d{6}(?:\.\d+)?Z?"
    rb"|\d{1,4}[-/.]\d\d?[-/.]\d{2,4}[T ,]+\d\d?:\d\d[\d:.]*(?: ?[AP]M)?"
    rb"(?: ?(?:Z|UTC|GMT|[+-]\d\d:?\d*))*)(?![\w.])"
)
_SENTENCE_START = re.compile(rb"![A-Z]{2}VD[MO],")
_CATCHER_TIME = re.compile(rb"\( MSG: .*timestamp: (\d{8})(\d{6})")
"""The receiver AIS-catcher writes this after a sentence, always in UTC."""

Message = tuple[int, bytes, bytes, AISSentence | str]
"""Its first line's number, its text, its time as written, and its sentence or the reason that it has none."""


def messages(lines: Iterable[tuple[int, bytes]]) -> Iterator[Message]:
    """A tag block's time comes first, then that of a `$PGHP` line before, then one beside the sentence."""
    waiting: dict[object, tuple[int, list[bytes], bytes, list[AISSentence]]] = {}
    announced = b""
    for number, line in lines:
        line = line.strip()
        start = line.find(b"!")
        if start >= 0 and line[start + 3 : start + 5] != b"VD":
            start = found.start() if (found := _SENTENCE_START.search(line)) else -1
        if start < 0:
            if b"$PGHP,1," in line:
                announced = _gatehouse_time(line)
            elif line.startswith(b"\\") and line.endswith(b"\\"):
                announced = (_tags(line) or (b"", b""))[0] or announced
            elif line and b"$" not in line and not line.startswith((b"#", b"!")):
                yield number, line, b"", "not a sentence"
            continue
        end = line.find(b"*", start) + 3
        time, group, announced = announced, b"", b""
        before = line[:start]
        if before.endswith(b"\\"):
            before, _, blocks = before.partition(b"\\")
            tags = _tags(blocks)
            if tags is None:
                yield number, line, b"", "bad checksum"
                continue
            time, group = tags[0] or time, tags[1]
        if not time and (before or end < len(line)):
            time = _time_beside(before, line[end:])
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


def _time_beside(before: bytes, after: bytes) -> bytes:
    """Text before the sentence that is like no known time is kept, since `--time-format` may read it."""
    if leading := before and _TIME.search(before):
        return leading[1]
    if b"(" in after and (caught := _CATCHER_TIME.search(after)):
        return b"%sT%sZ" % caught.groups()
    trailing: list[bytes] = _TIME.findall(after)
    return trailing[-1] if trailing else before.strip(b" \t,;:[]")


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
