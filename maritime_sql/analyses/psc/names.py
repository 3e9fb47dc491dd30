"""The names of codes and categories, and the items that users mean by them."""

import re
from typing import Any

from maritime_sql.analyses.psc.reference import reference_columns
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError, OptionError, option_name
from maritime_sql.ingest.names import listing, match
from maritime_sql.options.base import FilePath

_CODE_HEADERS = ("code", "deficiency code", "def code", "code id", "id")
_NAME_HEADERS = ("name", "description", "code name", "defective item", "deficiency", "nature")
_MOST_CANDIDATES_SHOWN = 6


def name_items(
    runner: DuckRunner, input_names: Table, code_file: FilePath | None, encoding: str
) -> tuple[Table, dict[str, Any]]:
    """The table `names(item, name, is_listed)`, and facts about the `--codes` file."""
    items, names = reference_columns("psc_names")
    known = {"input_names": input_names, "paper_items": items, "paper_names": names}
    if not code_file:
        return runner.output("psc/names", "names", has_code_list=False, **known), {}
    from maritime_sql.ingest.tables import read_side_file
    from maritime_sql.ingest.text import EncodingError

    try:
        raw = read_side_file(runner, code_file, option_name("codes"), encoding=encoding)
    except InputError as error:
        if not isinstance(error.__cause__, EncodingError):
            raise
        hint = f"Name its encoding, such as {option_name('codes_encoding', 'cp1252')}."
        raise InputError(f"{option_name('codes')}: {error.__cause__.cause} {hint}") from error
    code, name = match(raw.columns, _CODE_HEADERS), match(raw.columns, _NAME_HEADERS)
    if not (code and name):
        raise InputError(
            f"{option_name('codes')}: {raw.label} needs the columns code and name. It has: "
            f"{listing(raw.columns)}."
        )
    sql = f"SELECT {raw.id(code)} AS code, {raw.text(name)} AS name FROM {{rows}}"
    code_list = runner.query("psc/code_list", sql, portable=False, rows=raw.rows)
    named = runner.run("psc/names", code_list=code_list, has_code_list=True, **known)
    listed = named.listed_names.count()
    unused = code_list.count() + raw.bad_lines.count() - listed
    return named.names, {"listed_names": listed, "unused_names": unused}


def resolve_item(names: Table, text: str, option: str, level: str) -> str:
    """The code or category that a user means by a number, or by words of its name."""
    if number := re.fullmatch(r"\s*([0-9]{1,2}|[0-9]{5}|[1-9][0-9]{3})(?:\.0+)?\s*", text):
        return number[1].zfill(2 if len(number[1]) <= 2 else 5)
    wanted = _words(text)
    known: dict[str, str] = {item: name for item, name, _ in sorted(names.rows())}
    matches = [item for item, name in known.items() if wanted and _words(name) == wanted]
    # "ISM" names both a category and a code.
    matches = [item for item in matches if (len(item) == 2) == (level == "category")] or matches
    matches = matches or [
        item
        for item, name in known.items()
        if wanted and all(any(word.startswith(start) for word in _words(name)) for start in wanted)
    ]
    if len(matches) == 1:
        return matches[0]
    if not matches:
        raise OptionError(
            f"{option_name(option)}: {text!r} is not a five-digit code, a two-digit category or a known "
            f"name. {option_name('codes')} adds names from a file."
        )
    shown = "; ".join(f"{item} {known[item]}" for item in matches[:_MOST_CANDIDATES_SHOWN])
    raise OptionError(
        f"{option_name(option)}: {text!r} fits {len(matches)} names, such as {shown}. Give the code."
    )


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") or word for word in re.findall(r"\w+", text.lower())]
