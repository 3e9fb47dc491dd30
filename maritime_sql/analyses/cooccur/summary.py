"""The sentences that describe a run of `cooccur`, made from its facts."""

from collections.abc import Iterator
from typing import Any, cast

from maritime_sql.mining import summary as mining_summary
from maritime_sql.mining.miner import MiningFacts
from maritime_sql.tracks import summary as tracks_summary
from maritime_sql.tracks.selection import selection_sentences
from maritime_sql.units import counted, duration_text, length_text

Facts = dict[str, Any]


def conclusion(facts: Facts) -> str:
    return mining_summary.conclusion(cast(MiningFacts, facts))


def sentences(facts: Facts) -> list[str]:
    return [
        *tracks_summary.sentences(facts),
        *selection_sentences(facts["selection"]),
        *_on_the_grid(facts),
        conclusion(facts),
        *_on_what_is_missing(facts),
        *_on_company(facts),
    ]


def _on_the_grid(facts: Facts) -> Iterator[str]:
    if slow := facts.get("slow_fixes"):
        yield (
            f"Left out {counted(slow, 'position')} ({slow / facts['fixes']:.0%}) slower than "
            f"{facts['min_speed_kn']:g} kn or of unknown speed; --min-speed 0 keeps them."
        )
    if facts["divisions"]:
        cells = "{} by {} cells".format(*facts["divisions"])
    else:
        cells = f"cells of {facts['cell']}" + (" degrees" if "," in facts["cell"] else "")
    yield (
        f"{counted(facts['items'], 'ship')} made {counted(facts['transactions'], 'instance')} in {cells} and "
        f"slots of {duration_text(facts['slot_s'])}."
    )
    if facts["is_sparse"]:
        yield "The cells are that large because most ships cross the usual cell between two reports."


def _on_what_is_missing(facts: Facts) -> Iterator[str]:
    if not facts["transactions"] and facts.get("slow_fixes"):
        yield "No position is that fast, so there is nothing to count."
        return
    if not facts["transactions"] and facts["selection"]:
        yield "No position lies in the chosen time and area, so there is nothing to count."
        return
    passing, min_slots = facts.get("passing_sets"), facts["min_slots"]
    if passing and facts["most_slots"] < min_slots:
        yield f"No set met in {min_slots} different slots; --min-slots {facts['most_slots']} would give one."
    elif passing:
        yield (
            f"Left out {counted(passing, 'set')} that met in fewer than {min_slots} different slots, as on "
            "one passage; --min-slots 1 keeps them."
        )
    yield from mining_summary.notes(cast(MiningFacts, facts))


def _on_company(facts: Facts) -> Iterator[str]:
    if "sailing_sets" not in facts:
        return
    distance_m, duration_s = facts["sailing"]["distance_m"], facts["sailing"]["min_duration_s"]
    together = f"within {length_text(distance_m)} of each other for {duration_text(duration_s)} or more"
    if facts["sailing_sets"]:
        yield f"In {counted(facts['sailing_sets'], 'set')} the ships sailed {together}. They rank first."
    elif facts["itemsets"] > facts["gear_sets"]:
        yield f"In no set did the ships sail {together}. They may only share a berth, a terminal or a lane."
    if facts["gear_sets"]:
        yield f"Labelled and ranked last: {counted(facts['gear_sets'], 'set')} with a ship's gear or tender."
    if facts["fleets"]:
        ships, fleets = counted(facts["fleet_ships"], "ship"), counted(facts["fleets"], "fleet")
        yield f"{ships} habitually sail with others, in {fleets}."
