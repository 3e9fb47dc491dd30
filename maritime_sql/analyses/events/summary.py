"""The sentences that `events` makes from its facts."""

from typing import Any

from maritime_sql.tracks import summary as about_tracks
from maritime_sql.tracks.selection import area_sentences, selection_sentences
from maritime_sql.units import counted, duration_text, length_text


def conclusion(facts: dict[str, Any]) -> str:
    found = (
        f"Found {counted(facts['gaps'], 'silence')} of {duration_text(facts['min_gap_s'])} or more, "
        f"with {counted(facts['gap_leads'], 'lead')} among them, "
        f"and {counted(facts['loitering'], 'stretch', 'stretches')} of loitering."
    )
    if zones := facts.get("zones"):
        found += (
            f" {counted(zones['visiting_ships'], 'ship')} made {counted(zones['visits'], 'visit')} "
            f"to {zones['visited_zones']:,} of {counted(zones['zones'], 'zone')}."
        )
    return found


def sentences(facts: dict[str, Any]) -> list[str]:
    said = [
        *about_tracks.sentences(facts),
        *area_sentences(facts.get("zones", {})),
        *selection_sentences(facts["selection"]),
        conclusion(facts),
    ]
    if facts["gap_contexts"]:
        explained = ", ".join(f"{context} ({count:,})" for context, count in facts["gap_contexts"].items())
        said.append(f"The silences that are not leads have an ordinary explanation: {explained}.")
    if facts["selection"]:
        return said
    if facts.get("longest_silence_s"):
        said.append(f"The longest silence took {duration_text(facts['longest_silence_s'])} (see --min-gap).")
    if near_shore := facts["slow_stretches"] - facts["loitering"]:
        reach = length_text(facts["loitering_thresholds"]["shore_distance_m"])
        said.append(
            f"Left out {counted(near_shore, 'slow stretch', 'slow stretches')} within {reach} of the shore "
            "(--loiter-distance), near a port, or made by fishing gear."
        )
    return said
