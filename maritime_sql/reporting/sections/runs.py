"""How the results were made, and what was rejected on the way."""

from collections import defaultdict

from maritime_sql.reporting.parts import Column, Section, Table
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import listed, only_top, quoted, sentences
from maritime_sql.units import counted

_TITLE = "Parameters and rejects"
_COLUMNS = [Column("reason", "Reason"), Column("tables", "Kept in", "list"), Column("rows", "Rows", "count")]


def section(stored: Stored) -> Section:
    # Commands that read one input mostly reject the same rows, so equal tallies share a line.
    tables: dict[tuple[str, int], list[str]] = defaultdict(list)
    for table in sorted(stored.tables):
        if table.endswith((".rejects", "_rejects")) and "reason" in stored.columns(table):
            stored.alias(table, "listed_rejects")
            for reason, rows in stored.runner.rows("report/reject_reasons"):
                tables[reason, rows].append(table)
    commands = list(dict.fromkeys(run.command for run in stored.runs))
    made = f"These results come from {listed(commands, len(commands))}."
    if not tables:
        return Section("runs", _TITLE, f"{made} No input row was rejected.")
    tallies = sorted(tables, key=lambda tally: -tally[1])[: stored.options.top]
    reason, rows = tallies[0]
    finding = (
        f"{made} The commonest reason to reject a row was {quoted(reason)}, with {counted(rows, 'row')}."
    )
    caption = sentences(
        "Each command keeps the rows that it rejected. The count is that of each table named.",
        only_top(len(tallies), len(tables), "reasons", "rows", "rejects of each command"),
    )
    lines = [{"reason": reason, "tables": tables[reason, rows], "rows": rows} for reason, rows in tallies]
    return Section("runs", _TITLE, finding, [Table("rejects", "Rejected rows", _COLUMNS, lines, caption)])
