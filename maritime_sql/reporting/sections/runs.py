"""How the results were made, and what was rejected on the way."""

from collections import defaultdict

from maritime_sql.reporting.parts import Column, Finding, Listing, Section
from maritime_sql.reporting.stored import Stored
from maritime_sql.reporting.wording import quoted
from maritime_sql.units import counted, listed

_COLUMNS = [Column("reason", "Reason"), Column("tables", "Kept in", "list"), Column("rows", "Rows", "count")]


def section(stored: Stored) -> Section:
    # Commands that read one input mostly reject the same rows, so equal tallies share a line.
    tables: dict[tuple[str, int], list[str]] = defaultdict(list)
    for name, table in sorted(stored.tables.items()):
        if name.endswith((".rejects", "_rejects")) and "reason" in table.columns():
            for reason, rows in stored.summary("reject_reasons", rejects=table).rows():
                tables[reason, rows].append(name)
    commands = list(dict.fromkeys(run.command for run in stored.runs))
    made = Finding(f"These results come from {listed(commands, most=len(commands))}.")
    found = Section([made], name="runs", title="Parameters")
    lines = [
        {"id": number, "reason": reason, "tables": tables[reason, rows], "rows": rows}
        for number, (reason, rows) in enumerate(sorted(tables, key=lambda tally: -tally[1]), 1)
    ]
    if not lines:
        found.findings.append(Finding("No input row was rejected."))
        return found
    (reason, rows), caption = (
        max(tables, key=lambda tally: tally[1]),
        "Each table that is named holds that many rows, with the reason.",
    )
    found.findings.append(
        Finding(f"The commonest reason to reject a row was {quoted(reason)}, with {counted(rows, 'row')}.")
    )
    found.parts.append(
        Listing("rejects", "Rejected rows", caption, _COLUMNS, stored.from_rows(lines), "of rejects")
    )
    return found
