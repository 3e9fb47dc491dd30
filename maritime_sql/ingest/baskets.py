"""Transactions for the rule engine: (transaction, item) rows, or one basket a line."""

from typing import NamedTuple

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step, identifier
from maritime_sql.engine.tables import Table
from maritime_sql.errors import InputError
from maritime_sql.ingest import text
from maritime_sql.ingest.files import File, sql_path
from maritime_sql.ingest.names import check_fields
from maritime_sql.ingest.part import reading
from maritime_sql.ingest.parts import Reader
from maritime_sql.ingest.tables import RawTable, read_table
from maritime_sql.ingest.values import text as text_sql
from maritime_sql.options.rules import RulesOptions

_TRANSACTIONS = ("transaction_id", "basket", "basket_id", "tid", "order_id", "invoice", "inspection_id", "id")
_ITEMS = ("items", "item_id", "item_name", "product", "product_id", "code")


class Baskets(NamedTuple):
    rows: Table
    total: int
    facts: dict[str, object]
    summary: list[str]


def read_transactions(runner: DuckRunner, source: object, options: RulesOptions) -> Baskets:
    total = read_baskets(runner, source, options)
    return Baskets(runner.existing("basket_items"), total, {}, [])


def read_baskets(runner: DuckRunner, source: object, options: RulesOptions) -> int:
    """Make `basket_items(basket, item)`, and return the number of transactions, empty ones included."""
    check_fields(options.column, ("transaction", "item"))
    if options.baskets:
        return _from_lines(runner, source, options)
    return _from_rows(runner, read_table(runner, source, options, "given_baskets"))


def _from_rows(runner: DuckRunner, table: RawTable) -> int:
    transaction, item = table.find("transaction", _TRANSACTIONS), table.find("item", _ITEMS)
    others = [column for column in table.columns if column not in (transaction, item)]
    if len(table.columns) == 2:
        transaction, item = transaction or others.pop(0), item or others.pop(0)
    try:
        transaction, item = transaction or table.require("transaction"), item or table.require("item")
    except InputError as error:
        raise InputError(f"{error} If each line is one basket, use --baskets.") from None
    for file, line in runner.rows(
        Step("ingest/unparsed", f"SELECT file, row_number FROM {table.unparsed} LIMIT 1")
    ):
        raise InputError(
            f"Line {line:,} of {file} has not as many cells as the first. "
            "If each line is one basket, use --baskets."
        )
    is_typed = table.columns[transaction] != "VARCHAR"
    basket = identifier(transaction) if is_typed else table.id(transaction)
    items = table.id(item)
    if table.columns[item].endswith("[]"):
        items = (
            f"unnest(list_append(list_transform({identifier(item)}, lambda x: {text_sql('x', '')}), NULL))"
        )
    rows = f"SELECT {basket} AS basket, {items} AS item, _file, _row FROM {table.name}"
    runner.view(Step("ingest/basket_rows", rows))
    transactions, has_orphans = runner.row("ingest/basket_totals")
    if has_orphans:
        file, line = runner.row("ingest/first_orphan")
        raise InputError(
            f"Row {line:,} of {file} has an item and no {transaction}. Fill it in, or remove the row."
        )
    runner.view("ingest/listed_items", "basket_items")
    return int(transactions)


def _from_lines(runner: DuckRunner, source: object, options: RulesOptions) -> int:
    transactions = 0
    with Reader(runner, options) as reader:
        for at, packed in enumerate(reader.files(source)):
            if packed.start(4) in (b"PAR1", b"PK\x03\x04"):
                raise InputError(f"--baskets reads text, which {packed.label} is not. Leave the option out.")
            file = text.as_utf8(packed, options.encoding, reader.scratch)
            step = "ingest/csv_baskets" if _has_comma(file) else "ingest/spaced_baskets"
            with reading(file.label):
                runner.view("ingest/text_lines", path=sql_path(file.path))
                transactions += (runner.append if at else runner.table)(step, "basket_lists")
    if not runner.inputs:
        raise InputError("--baskets reads text files. For a table in memory, leave it out.")
    runner.drop("text_lines")
    runner.view("ingest/unnested_items", "basket_items")
    return transactions


def _has_comma(file: File) -> bool:
    has_comma = False
    with text.opened(file) as stream:
        for block in text.blocks(file, stream):
            text.check_is_text(file, block)
            has_comma = has_comma or b"," in block
    return has_comma
