"""The input's rows under canonical names. A column is parsed only when a step asks for it."""

from collections.abc import Sequence

from maritime_sql.analyses.psc.fields import FIELDS, INSPECTION_FIELDS, SQL_TYPES
from maritime_sql.analyses.psc.identity import inspection_id
from maritime_sql.analyses.psc.layouts import Layout
from maritime_sql.engine.steps import Step, identifier, literal
from maritime_sql.ingest.tables import RawTable, united
from maritime_sql.ingest.values import is_integer, is_one_of

_TYPED = {("boolean", "BOOLEAN"), ("date", "DATE")}


class Rows:
    """Beside each parsed field, `"<field> as written"` has its text, to tell unreadable from blank."""

    def __init__(self, layouts: list[Layout], *, are_questions: bool) -> None:
        self._layouts = [(layout, _values(layout)) for layout in layouts]
        self.names = list(dict.fromkeys(name for _, values in self._layouts for name in values))
        self.inspection_columns = [
            name
            for name in self.names
            if name in INSPECTION_FIELDS or any(name in layout.others for layout in layouts)
        ]
        for layout, values in self._layouts:
            key = inspection_id(layout, values, are_questions=are_questions)
            values["inspection_id"] = key if len(layouts) == 1 else f"CAST({key} AS VARCHAR)"
            values |= {name: name for name in ("_file", "_row", "_text")}
        self.are_ids_plain = key in map(identifier, layout.raw.columns) and len(layouts) == 1
        """Reading them again costs less than keeping them."""

    def step(self, name: str, columns: Sequence[str]) -> Step:
        """A step with `inspection_id` and these columns, null where a file lacks them."""
        selects = []
        for layout, values in self._layouts:
            cells = ",\n    ".join(
                f"{values.get(column) or _null(column)} AS {identifier(column)}"
                for column in ("inspection_id", *columns)
            )
            selects.append(f"SELECT\n    {cells}\nFROM {layout.raw.name}")
        return Step(f"psc/{name}", united(selects))


def _null(column: str) -> str:
    return f"CAST(NULL AS {SQL_TYPES[FIELDS[column].kind if column in FIELDS else 'text']})"


def _values(layout: Layout) -> dict[str, str]:
    raw, values = layout.raw, {}
    for field, column in layout.fields.items():
        if field not in ("inspection_id", "code"):
            values[field] = _parsed(raw, field, column)
            if FIELDS[field].kind != "text" and not _is_typed(field, raw.columns[column]):
                values[f"{field} as written"] = _written(raw, field, column)
    if "detention_date" in values:
        written = raw.text(layout.fields["detention_date"])
        if "inspection_date" not in values:
            values["inspection_date"] = values["detention_date"]
            values["inspection_date as written"] = written
        values.setdefault("detained", f"{written} IS NOT NULL")
    cells = [_cell(raw, column) for column in layout.code_columns] or ["CAST(NULL AS VARCHAR)"]
    values["code"] = cells[0] if len(cells) == 1 else f"concat_ws(';', {', '.join(cells)})"
    return values | {name: raw.text(column) for name, column in layout.others.items()}


def _is_typed(field: str, sql_type: str) -> bool:
    """No value of such a column can be unreadable."""
    kind = FIELDS[field].kind
    return is_integer(sql_type) if kind in ("imo", "number") else (kind, sql_type) in _TYPED


def _written(raw: RawTable, field: str, column: str) -> str:
    # Ships with no IMO number are given zeros.
    return f"nullif(ltrim({raw.id(column)}, '0'), '')" if field == "imo" else raw.text(column)


def _cell(raw: RawTable, column: str) -> str:
    if raw.columns[column].endswith("]"):
        return f"array_to_string({identifier(column)}, ';')"
    return (
        identifier(column) if raw.columns[column] == "VARCHAR" else f"CAST({identifier(column)} AS VARCHAR)"
    )


def _parsed(raw: RawTable, field: str, column: str) -> str:
    match FIELDS[field].kind:
        case "imo":
            digits = rf"regexp_extract({raw.id(column)}, '(?i)^(?:IMO\W*)?(\d+)$', 1)"
            spelt = f"coalesce(try_cast({digits} AS BIGINT), {raw.whole_number(column)})"
            number = identifier(column) if is_integer(raw.columns[column]) else spelt
            return f"nullif(try_cast({number} AS BIGINT), 0)"
        case "date":
            # The day is the one at the port.
            zone, time = getattr(raw.options, "timezone", "UTC"), raw.time(column)
            local = time if zone == "UTC" else f"timezone({literal(zone)}, CAST({time} AS TIMESTAMPTZ))"
            return f"CAST({local} AS DATE)"
        case "year" if is_integer(raw.columns[column]):
            year = identifier(column)
            return f"CAST(CASE WHEN {year} BETWEEN 1800 AND 2099 THEN {year} END AS BIGINT)"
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
