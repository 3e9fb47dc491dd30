"""The input's rows under canonical names, as the view `psc_rows`. Nothing is parsed until a step asks for it."""

from maritime_sql.analyses.psc.fields import FIELDS, INSPECTION_FIELDS, SQL_TYPES
from maritime_sql.analyses.psc.identity import inspection_id
from maritime_sql.analyses.psc.layouts import Layout
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.ingest.tables import RawTable, united
from maritime_sql.ingest.values import is_one_of

_ALWAYS = ("code_name", "ground_for_detention", "inspection_date", "imo")


def make_rows(runner: Runner, layouts: list[Layout], *, are_questions: bool) -> list[str]:
    """Return the columns of an inspection that the input has.

    Beside each parsed field, `"<field> as written"` has its text, so that an unreadable one can be told.
    """
    selects, columns = [], {}
    for layout in layouts:
        values = _values(layout)
        key = inspection_id(layout, values, are_questions=are_questions)
        columns |= dict.fromkeys(
            name for name in values if name in INSPECTION_FIELDS or name in layout.others
        )
        values = {name: f"CAST(NULL AS {SQL_TYPES[FIELDS[name].kind]})" for name in _ALWAYS} | values
        values["inspection_id"] = key if len(layouts) == 1 else f"CAST({key} AS VARCHAR)"
        cells = ",\n    ".join(f"{sql} AS {identifier(name)}" for name, sql in values.items())
        selects.append(f"SELECT\n    {cells},\n    _file, _row, _text\nFROM {layout.raw.name}")
    runner.view(Step("psc/psc_rows", united(selects, "UNION ALL BY NAME")))
    return list(columns)


def _values(layout: Layout) -> dict[str, str]:
    raw, values = layout.raw, {}
    for field, column in layout.fields.items():
        if field not in ("inspection_id", "code"):
            values[field] = _parsed(raw, field, column)
            if FIELDS[field].kind not in ("id", "text"):
                values[f"{field} as written"] = raw.text(column)
    if "detention_date" in values:
        is_given = f"{values['detention_date as written']} IS NOT NULL"
        if "inspection_date" not in values:
            values["inspection_date"] = values["detention_date"]
            values["inspection_date as written"] = values["detention_date as written"]
        values.setdefault("detained", is_given)
    cells = [_cell(raw, column) for column in layout.code_columns] or ["CAST(NULL AS VARCHAR)"]
    values["code"] = cells[0] if len(cells) == 1 else f"concat_ws(';', {', '.join(cells)})"
    return values | {name: raw.text(column) for name, column in layout.others.items()}


def _cell(raw: RawTable, column: str) -> str:
    if raw.columns[column].endswith("]"):
        return f"array_to_string({identifier(column)}, ';')"
    return (
        identifier(column) if raw.columns[column] == "VARCHAR" else f"CAST({identifier(column)} AS VARCHAR)"
    )


def _parsed(raw: RawTable, field: str, column: str) -> str:
    match FIELDS[field].kind:
        case "id":
            return f"nullif(regexp_replace({raw.id(column)}, '(?i)^(IMO\\W*)?0*', ''), '')"
        case "date":
            # The day is the one at the port.
            zone = getattr(raw.options, "timezone", "UTC")
            time = raw.time(column)
            return f"CAST({time if zone == 'UTC' else f'timezone({literal(zone)}, CAST({time} AS TIMESTAMPTZ))'} AS DATE)"
        case "year":
            year = r"'(?:^|\D)((?:18|19|20)\d\d)(?:\d{4})?(?:\D|$)'"
            return f"try_cast(regexp_extract({raw.text(column)}, {year}, 1) AS BIGINT)"
        case "number":
            amount = raw.number(column) if field == "age_years" else raw.whole_number(column)
            return f"CAST(CASE WHEN {amount} >= 0 THEN {amount} END AS DOUBLE)"
        case "boolean":
            return _outcome(raw, column)
    return raw.text(column)


def _outcome(raw: RawTable, column: str) -> str:
    """Where only detentions are marked, a blank means no. Where releases are marked too, it means unknown."""
    said = raw.boolean(column)
    if raw.columns[column] == "BOOLEAN":
        return said
    text = raw.text(column)
    words = f"CASE WHEN {is_one_of(text, ('detained', 'detention'))} THEN TRUE "
    words += f"WHEN {is_one_of(text, ('not detained', 'no detention'))} THEN FALSE END"
    said = f"coalesce({said}, {words})"
    spellings = f"SELECT DISTINCT {identifier(column)} FROM {raw.name}"
    (is_all_yes,) = raw.runner.row(Step("psc/is_all_yes", f"SELECT bool_and({said}) FROM ({spellings})"))
    return f"coalesce({said}, CASE WHEN {text} IS NULL THEN FALSE END)" if is_all_yes else said
