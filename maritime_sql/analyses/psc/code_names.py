"""Gathers the names of codes: from `--codes`, else from the input, else from the paper."""

from dataclasses import replace

from maritime_sql.analyses.psc.names import reference_rows
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.steps import Step
from maritime_sql.errors import InputError
from maritime_sql.ingest.names import match
from maritime_sql.ingest.tables import read_table
from maritime_sql.options.psc import PscOptions
from maritime_sql.units import counted

_CODE_HEADERS = ("code", "deficiency code", "def code", "code id", "id")
_NAME_HEADERS = ("name", "description", "code name", "defective item", "deficiency", "nature")


def make_item_names(runner: DuckRunner, options: PscOptions) -> list[str]:
    """Make `item_names` from `input_names` and the other two sources."""
    summary = _read_code_list(runner, options) if options.codes else []
    if not options.codes:
        runner.view(Step("psc/listed_names", "SELECT * FROM input_names WHERE FALSE"))
    items, names = map(list, zip(*reference_rows("names"), strict=True))
    runner.table("psc/item_names", items=items, names=names)
    return summary


def _read_code_list(runner: DuckRunner, options: PscOptions) -> list[str]:
    try:
        own_options = replace(options, encoding=options.codes_encoding, column=(), sheet=None)
        raw = read_table(runner, options.codes, own_options, "code_list")
    except InputError as error:
        raise InputError(f"--codes: {str(error).replace('--encoding', '--codes-encoding')}") from error
    code, name = match(raw.columns, _CODE_HEADERS), match(raw.columns, _NAME_HEADERS)
    if not (code and name):
        raise InputError(
            f"--codes: {raw.label} needs the columns code and name. It has: {', '.join(raw.columns)}."
        )
    runner.view(
        Step("psc/named_codes", f"SELECT {raw.id(code)} AS code, {raw.text(name)} AS name FROM code_list")
    )
    named = runner.table("psc/listed_names")
    left_out = runner.count("named_codes") + runner.count(raw.unparsed) - named
    unused = f"; {counted(left_out, 'row')} had no code, no name or a repeated code" * (left_out > 0)
    return [f"--codes gave {counted(named, 'name')}{unused}."]
