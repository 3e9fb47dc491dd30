"""The sentences that `vessel` makes from its facts."""

from typing import Any

from maritime_sql.units import counted, listed

_NOUNS = {"loitering": ("stretch of loitering", "stretches of loitering")}


def conclusion(facts: dict[str, Any]) -> str:
    ships = [f"{name} ({vessel_id})" if name else vessel_id for vessel_id, name in facts["ships"].items()]
    held = [
        counted(row["entries"], *_NOUNS.get(row["kind"], (row["kind"],)))
        + (f" ({counted(row['leads'], 'lead')})" if row["leads"] else "")
        for row in facts["kinds"]
    ]
    held += [counted(facts["partners"], "partner")] if facts["partners"] else []
    return f"Found {listed(ships)}, with {listed(held, most=20) if held else 'nothing on record'}."


def sentences(facts: dict[str, Any]) -> list[str]:
    said = [conclusion(facts)]
    if facts["unmatched"]:
        said.append(f"No ship in the store has the id or name {listed(facts['unmatched'], 'or')}.")
    if (entries := sum(row["entries"] for row in facts["kinds"])) > facts["rows_shown"]:
        said.append(
            f"The timeline shows {facts['rows_shown']:,} of {entries:,} entries: the leads and the latest. "
            "Use --top, --start or --end to see others."
        )
    if facts["not_run"]:
        commands = listed([f"`{command}`" for command in facts["not_run"]], "or")
        said.append(f"The store has no results of {commands}, so this shows nothing from there.")
    return said
