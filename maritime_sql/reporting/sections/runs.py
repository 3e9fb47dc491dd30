"""How the results were made, and what was rejected on the way."""

from collections import Counter

from maritime_sql.reporting.parts import Column, Row, Section, Table
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import listed, sentences
from maritime_sql.units import counted

_COLUMNS = [Column("table", "Kept in"), Column("reason", "Reason"), Column("rejected", "Rows", "count")]


def section(stored: Stored) -> Section:
    rejects: list[Row] = []
    for table in sorted(stored.tables):
        if table.endswith((".rejects", "_rejects")) and "reason" in stored.columns(table):
            stored.alias(table, "listed_rejects")
            rejects += [row | {"table": table} for row in stored.rows("report/reject_reasons")]
    commands = list(dict.fromkeys(run.command for run in stored.runs))
    made = f"These results come from {listed(commands, len(commands))}."
    if not rejects:
        return Section("runs", "Parameters and rejects", f"{made} No input row was rejected.")
    by_table: Counter[str] = Counter()
    for row in rejects:
        by_table[row["table"]] += row["rejected"]
    ((table, most),) = by_table.most_common(1)
    finding = sentences(made, f"The most that one step rejected was {counted(most, 'row')}, kept in {table}.")
    caption = "Each command keeps its own rejects, so a row that several commands read is counted by each."
    parts = [Table("rejects", "Rejected rows", _COLUMNS, rejects, caption)]
    return Section("runs", "Parameters and rejects", finding, parts)
