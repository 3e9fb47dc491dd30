"""Transactions for the rule engine: (transaction, item) rows, a column per item, or one basket per line."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple, TypedDict

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.tables import Table, fingerprint_of
from maritime_sql.errors import InputError, option_name
from maritime_sql.ingest import text, values
from maritime_sql.ingest.columns import Column
from maritime_sql.ingest.config import ReadingConfig
from maritime_sql.ingest.dialect import DELIMITERS
from maritime_sql.ingest.fields import ColumnFacts, Field, Resolved, resolve
from maritime_sql.ingest.files import BLOCK_BYTES, File, sql_path
from maritime_sql.ingest.folders import Skipped
from maritime_sql.ingest.hints import column_option
from maritime_sql.ingest.part import reading
from maritime_sql.ingest.parts import Reader, is_name, members
from maritime_sql.ingest.records import PADDING
from maritime_sql.ingest.summary import basket_sentences
from maritime_sql.ingest.tables import RawTable, read_table
from maritime_sql.options.rules import RulesOptions

_STAGE = "ingest/baskets"
_TRANSACTION = Field(
    "transaction",
    [
        "transaction id",
        "basket",
        "basket id",
        "tid",
        "order id",
        "invoice",
        "invoice no",
        "inspection id",
        "id",
    ],
)
_ITEM = Field("item", ["items", "item id", "item name", "product", "product id", "product name", "code"])
_YES_OR_NO = re.compile(r'(?i)"?([01](\.0)?|true|false|)"?')


class BasketFacts(TypedDict):
    columns: ColumnFacts | None
    item_columns: int
    """How many columns of 0 and 1 stand for an item each."""
    delimiters: list[str]
    """What divides the items of a line, with `--baskets`."""
    skipped: Skipped


class Baskets(NamedTuple):
    rows: Table
    """`basket, item`."""
    total: int
    """The number of transactions, empty ones included."""
    facts: BasketFacts

    @property
    def summary(self) -> list[str]:
        return basket_sentences(self.facts)


def read_transactions(runner: DuckRunner, source: object, options: RulesOptions) -> Baskets:
    if options.baskets:
        if baskets := _from_lines(runner, source, ReadingConfig.of(options)):
            return baskets
        runner.inputs.clear()
    return _from_table(read_table(runner, source, options, rows_from=r"^(items?|products?)(_|$)"))


def _from_table(raw: RawTable) -> Baskets:
    found = resolve(raw, [_TRANSACTION, _ITEM])
    for _, file, line, _ in raw.runner.output(_STAGE, "first_bad_line", bad_lines=raw.bad_lines).rows():
        raise InputError(f"Line {line:,} of {file} does not have as many values as the first. {_hint()}")
    item = found.column("item")
    if "item" not in found.chosen and (item is None or _is_flag(item)):
        others = [column for column in raw.sample.values() if column.name != found.get("transaction")]
        flags = [column for column in others if _is_flag(column)]
        # One further column may name the rows.
        if len(flags) >= max(2, len(others) - 1) and any(column.values for column in flags):
            found.drop("item")
            return _from_flags(raw, found, flags)
    if len(raw.columns) == 2:
        for field in ("transaction", "item"):
            found.columns.setdefault(field, next(iter(found.unused), ""))
    for field in ("transaction", "item"):
        if not found.get(field):
            raise found.refusal(field, _hint())
    return _from_pairs(raw, found)


def _hint() -> str:
    return f"If each line is one basket, use {option_name('baskets', True)}."


def _is_flag(column: Column) -> bool:
    """Whether its numbers are only 0 and 1, or it holds one word for yes and one for no."""
    distinct = replace(column, first_values=list({value.lower() for value in column.values}))
    if all(map(_YES_OR_NO.fullmatch, distinct.values)) or (column.numbers and set(column.numbers) <= {0, 1}):
        return True
    return len(distinct.values) <= 2 and len({*distinct.parsed("parse_boolean")} - {None}) == len(
        distinct.values
    )


def _basket_sql(raw: RawTable, column: str) -> str:
    return raw.id(column) if raw.columns[column] == "VARCHAR" else raw.sample[column].sql


def _from_pairs(raw: RawTable, found: Resolved) -> Baskets:
    transaction, item = found.columns["transaction"], raw.sample[found.columns["item"]]
    item_sql = raw.id(item.name)
    if item.kind.endswith("[]"):
        # The NULL keeps a transaction whose list is empty.
        item_sql = f"unnest(list_append(list_transform({item.sql}, lambda x: {values.text('x', '')}), NULL))"
    sql = f"SELECT {_basket_sql(raw, transaction)} AS basket, {item_sql} AS item, _file, _row FROM {{given}}"
    pairs = raw.runner.query("ingest/basket_rows", sql, portable=False, given=raw.rows)
    read = raw.runner.run(_STAGE, "totals", "first_orphan", "listed_items", pairs=pairs)
    with reading(raw.label):
        total, has_orphans = read.totals.row()
    if has_orphans:
        file, line = read.first_orphan.row()
        raise InputError(
            f"Row {line:,} of {file} has an item and no {transaction}. Fill it in, or remove the row."
        )
    return Baskets(
        read.listed_items,
        total,
        BasketFacts(columns=found.facts(), item_columns=0, delimiters=[], skipped=raw.skipped),
    )


def _from_flags(raw: RawTable, found: Resolved, flags: list[Column]) -> Baskets:
    """A matrix with one row per transaction and one column per item."""
    names, transaction = [column.name for column in flags], found.get("transaction")
    if not raw.has_header:
        raise InputError(f"{raw.label} holds only 0 and 1, but no header that names the items. Add one.")
    basket = _basket_sql(raw, transaction) if transaction else "row_number() OVER ()"
    written = "list_value(UNPACK(CAST(COLUMNS($names) AS VARCHAR)))"
    sql = f"SELECT {basket} AS basket, {written} AS flags, _file, _row FROM {{given}}"
    matrix = raw.runner.query("ingest/matrix", sql, portable=False, given=raw.rows, names=names).materialize()
    read = raw.runner.run(_STAGE, "flagged_items", "first_stray", matrix=matrix, names=names)
    for file, line, name, written in read.first_stray.rows():
        raise InputError(
            f"Row {line:,} of {file} has {written[:40]!r} in the column {name}, "
            "which otherwise holds 0 or 1. "
            f"Correct it, or name the columns with {column_option(transaction='NAME', item='NAME')}."
        )
    (total,) = raw.runner.output(_STAGE, "matrix_total", matrix=matrix).row()
    columns = found.facts()
    columns["unused"] = [name for name in columns["unused"] if name not in names]
    return Baskets(
        read.flagged_items,
        total,
        BasketFacts(columns=columns, item_columns=len(names), delimiters=[], skipped=raw.skipped),
    )


def _from_lines(runner: DuckRunner, source: object, config: ReadingConfig) -> Baskets | None:
    """None if the input is a matrix of 0 and 1, which is read as a table."""
    if not all(map(is_name, members(source))):
        raise InputError(
            f"{option_name('baskets', True)} reads text files. For a table in memory or a query, "
            "leave it out."
        )
    by_delimiter: dict[str, list[File]] = {}
    with Reader(runner, config) as reader:
        for packed, kind in reader.files(source):
            if kind != "text":
                raise InputError(
                    f"{option_name('baskets', True)} reads text, which {packed.label} is not. "
                    "Leave the option out."
                )
            file = text.as_utf8(packed, config.encoding, reader.scratch)
            delimiter = _delimiter(file, config.delimiter)
            if _is_matrix(file, delimiter):
                if file.origin:
                    return None
                raise InputError(
                    f"{file.label} is a matrix of 0 and 1 with one column per item, not a list of items "
                    f"per line. Leave out {option_name('baskets', True)}."
                )
            by_delimiter.setdefault(delimiter, []).append(file)
        lists = [
            runner.output(
                _STAGE,
                "item_lists",
                paths=[sql_path(file.path) for file in files],
                delimiter=delimiter,
                is_spaced=delimiter in (" ", PADDING),
                pattern=_item_pattern(delimiter),
            )
            for delimiter, files in by_delimiter.items()
        ]
        if not lists:
            raise InputError("The input holds no basket.")
        with reading("the baskets"):
            baskets = runner.union(lists).materialize()
    origins = [file.origin for files in by_delimiter.values() for file in files]
    baskets.fingerprint = (
        fingerprint_of([], *origins, config.encoding, list(by_delimiter)) if all(origins) else None
    )
    facts = BasketFacts(columns=None, item_columns=0, delimiters=list(by_delimiter), skipped=reader.skipped)
    return Baskets(runner.output(_STAGE, "line_items", baskets=baskets), baskets.count(), facts)


def _item_pattern(delimiter: str) -> str:
    """An item in quotes, with the delimiter after it, or else an item without quotes."""
    mark = rf"\x{{{ord(delimiter[0]):x}}}"
    return rf' *"(?:[^"]|"")*" *(?:{mark}|$)|[^{mark}]+'


def _delimiter(file: File, given: str | None) -> str:
    """The mark that divides the most lines, or else spaces. This also checks that the file is text."""
    lines_with: Counter[str] = Counter()
    with text.opened(file) as stream:
        for block in text.blocks(file, stream):
            text.check_is_text(file, block)
            if given or lines_with or not any(mark.encode() in block for mark in DELIMITERS):
                continue
            lines = [line.strip() for line in re.sub(r'"[^"\n]*"', "x", block.decode()).split("\n")]
            lines_with.update(mark for mark in DELIMITERS for line in lines if mark in line)
            if re.fullmatch(rb"[\d\s]*", block):
                lines_with.clear()
    return given or (max(DELIMITERS, key=lines_with.__getitem__) if lines_with else PADDING)


def _is_matrix(file: File, delimiter: str) -> bool:
    """Read as baskets, its items would be 0 and 1."""
    lines = [
        line for line in file.start(BLOCK_BYTES).decode(errors="ignore").splitlines()[:100] if line.strip()
    ]
    rows = [line.split(None if delimiter == PADDING else delimiter) for line in lines]
    body = [[value.strip() for value in row[1:]] for row in rows[1:]]
    is_even = len(body) > 1 and len({len(row) for row in rows}) == 1 and len(body[0]) > 1
    written = [value for row in body for value in row]
    return is_even and any(written) and all(map(_YES_OR_NO.fullmatch, written))
