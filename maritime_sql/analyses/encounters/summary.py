"""The sentences that `encounters` makes from its facts."""

from typing import Any

from maritime_sql.tracks import summary as about_tracks
from maritime_sql.tracks.selection import selection_sentences
from maritime_sql.units import counted, duration_text, length_text


def conclusion(facts: dict[str, Any]) -> str:
    limits = facts["thresholds"]
    apart, lasting = length_text(limits["distance_m"]), duration_text(limits["min_duration_s"])
    rule = (
        f"within {apart} of each other for {lasting}, "
        f"under {limits['max_speed_kn']:g} kn and at least {length_text(limits['port_distance_m'])} from port"
    )
    if not facts["encounters"]:
        return f"Found no encounter: no two {'selected ' * bool(facts['selection'])}ships stayed {rule}."
    return (
        f"Found {counted(facts['encounters'], 'encounter')} between {counted(facts['pairs'], 'pair')} "
        f"of ships, with {counted(facts['leads'], 'lead')} among them. The ships stayed {rule}."
    )


def sentences(facts: dict[str, Any]) -> list[str]:
    said = about_tracks.sentences(facts)
    if near_port := facts["ticks"] - facts["offshore_ticks"]:
        share = near_port / facts["ticks"]
        said.append(f"Left out the {share:.0%} of ships' time that was spent near a port (--port-distance).")
    said += [*selection_sentences(facts["selection"]), conclusion(facts)]
    if facts["contexts"]:
        explained = ", ".join(f"{context} ({count:,})" for context, count in facts["contexts"].items())
        said.append(f"Those that are not leads have an ordinary explanation: {explained}.")
    return [*said, _why_none(facts)] if "slowest_kn" in facts else said


def _why_none(facts: dict[str, Any]) -> str:
    if facts["slowest_kn"] is not None:
        if facts["slowest_kn"] < facts["thresholds"]["max_speed_kn"]:
            return (
                "Ships did stay together that long, but were slow for only part of it; lower --min-duration."
            )
        return f"The slowest such meeting made {facts['slowest_kn']:.1f} kn; raise --median-speed above that."
    if facts["longest_together_s"] is not None:
        longest = duration_text(facts["longest_together_s"])
        return f"The longest meeting took {longest}; lower --min-duration or --port-distance."
    if facts["offshore_ticks"]:
        return "No two ships came that close away from port; raise --distance or lower --port-distance."
    if facts["ticks"]:
        return "No ship was ever that far from port; lower --port-distance."
    return "No ship has two fixes close enough in time to place it on the clock; raise --max-gap."
