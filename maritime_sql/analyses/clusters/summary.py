"""The sentences of `clusters`, made from its facts."""

import math
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from maritime_sql.errors import flag_of
from maritime_sql.options.clusters import GRAPH_TERMS
from maritime_sql.units import counted, duration_text, length_text, listed

Facts = Mapping[str, Any]


def utc_time(epoch_s: int) -> datetime:
    return datetime(1970, 1, 1) + timedelta(seconds=epoch_s)


def conclusion(facts: Facts) -> str:
    found = [counted(facts[f"{name}s"], name) for name, term in GRAPH_TERMS.items() if term in facts["kinds"]]
    return (
        f"Found {' and '.join(found)} of at least {facts['min_size']} ships that stay within "
        f"{length_text(facts['distance_m'])} for {duration_text(facts['min_duration_s'])}"
        + (f"; the largest has {facts['largest_size']} ships." if facts["largest_size"] else ".")
    )


def notes(facts: Facts) -> list[str]:
    """What kind of groups they are, what was left out, and why an empty result is empty."""
    sentences = []
    if n_groups := facts["flocks"] + facts["convoys"]:
        sentences.append(_on_travelling(facts["travelling_groups"], n_groups))
    if facts["min_link_s"] and "connected" in facts["kinds"]:
        sentences.append(
            f"Ships that were near for under {duration_text(facts['min_link_s'])} did not hold a convoy "
            "together; --min-link 0 counts them."
        )
    if "fixes_on_trips" in facts:
        in_port = facts["fixes"] - facts["fixes_on_trips"] - facts["fixes_in_short_runs"]
        sentences.append(
            f"Only ships on a trip count. That left out {counted(in_port, 'position')} in port and "
            f"{facts['fixes_in_short_runs']:,} in runs too short for a trip, of {facts['fixes']:,}."
        )
    if facts.get("gear_ids"):
        sentences.append(
            f"Left out {counted(facts['gear_ids'], 'id')} of fishing gear; --gear counts them as ships."
        )
    if facts["slow_groups"]:
        sentences.append(
            f"Left out {counted(facts['slow_groups'], 'group')} slower than {facts['min_speed_kn']:g} kn, "
            "such as ships at anchor; --min-speed 0 keeps them."
        )
    if facts["open_groups"]:
        sentences.append(f"{counted(facts['open_groups'], 'group')} may still change, as is_open shows.")
    if facts.get("sweep_settings"):
        sentences.append(
            f"The table sweep counts the groups at {counted(facts['sweep_settings'], 'setting')}."
        )
    return sentences if facts["largest_size"] else [*sentences, *_why_empty(facts)]


def _on_travelling(travelling: int, n_groups: int) -> str:
    local = "stay around one place, as ferries at a terminal or boats on a fishing ground do"
    if not travelling:
        return f"No group travels far together: the ships {local}."
    rest = f" In the other {n_groups - travelling:,}, they {local}." if travelling < n_groups else ""
    return f"The ships travel together in {counted(travelling, 'group')}.{rest}"


def _why_empty(facts: Facts) -> list[str]:
    sentences = []
    if facts.get("groups_in_all"):
        return [f"There are {counted(facts['groups_in_all'], 'group')} in all, but none in the selection."]
    if "interval_s" in facts and facts["interval_s"] > facts["max_gap_s"]:
        sentences.append(
            f"Ships report about every {duration_text(facts['interval_s'])}, but no position is estimated "
            f"across a silence of over {duration_text(facts['max_gap_s'])}. Raise --max-gap."
        )
    elif facts.get("trips_so_far") == 0:
        return ["No ship has been on a trip so far. Ships in port count only with --ports none."]
    elif facts.get("trips") == 0:
        stays = facts["fixes"] > 2 * facts["fixes_in_short_runs"]
        return [
            "The ships stay in port. To count them there too, use --ports none."
            if stays
            else "No ship has the three positions that make a trip."
        ]
    if facts.get("fastest_slow_kn") is not None:
        sentences.append(f"The fastest group made {facts['fastest_slow_kn']:.2f} kn, so lower --min-speed.")
    if facts.get("possible_size"):
        size = facts["possible_size"]
        sentences.append(f"At most {size} ships sail together that long, so try --min-size {size}.")
    elif "longest_contact_s" in facts and facts["longest_contact_s"] is None:
        sentences.append("No two ships come that near each other at any tick. Raise --distance.")
    elif facts.get("longest_contact_s", math.inf) < facts["min_duration_s"]:
        sentences.append(
            f"No two ships stay near each other that long: the longest time is "
            f"{duration_text(facts['longest_contact_s'])}. Lower --min-duration and --min-size, "
            "or raise --distance."
        )
    elif "longest_contact_s" in facts and not facts["slow_groups"]:
        sentences.append(
            "Only ships that hardly move stay together that long. Lower --min-size and --min-speed."
        )
    if sentences or facts["slow_groups"]:
        return sentences
    return ["A smaller --min-size, a shorter --min-duration or a longer --distance may give groups."]


def online_sentences(facts: Facts) -> list[str]:
    sentences = [f"Accepted {counted(facts['accepted'], 'position')}."]
    if facts["own_rules"]:
        rules = listed(
            [flag_of(name) + (value is not True) * f" {value}" for name, value in facts["own_rules"].items()]
        )
        sentences.append(f"The state continues under the rules that it was made with: {rules}.")
    if facts["unread"]:
        sentences.append(f"Could not read {counted(facts['unread'], 'row')}; see the table rejects.")
    if facts["late"]:
        sentences.append(
            f"{counted(facts['late'], 'position')} came more than {duration_text(facts['lateness_s'])} "
            "behind the feed's time and went to the table rejects. Send rows in time order, or start a state "
            "with a longer --lateness."
        )
    if facts["repeated"]:
        sentences.append(
            f"Skipped {counted(facts['repeated'], 'position')} that an earlier run had accepted."
        )
    if facts["final_s"] is not None:
        sentences.append(
            f"Results up to {utc_time(facts['final_s'])} UTC are final. They become so "
            f"{duration_text(facts['delay_s'])} behind the feed's time."
        )
    elif facts["accepted"]:
        sentences.append("No result is final yet: that takes some hours of data from at least two ships.")
    return sentences
