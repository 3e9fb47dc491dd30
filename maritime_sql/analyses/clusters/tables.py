"""From measured groups to the tables that users get."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow

from maritime_sql.analyses.clusters.config import GroupConfig
from maritime_sql.analyses.clusters.summary import conclusion, notes
from maritime_sql.analyses.clusters.top_groups import MOST_EXAMINED, without_variants
from maritime_sql.analyses.clusters.tracker.arrays import to_arrow
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.results.result import Findings, Preview
from maritime_sql.tracks.ports import nearest_ports
from maritime_sql.tracks.selection import Selector, selection_sentences

_TOGETHER_SHARE = 0.7
"""The middle of ships that head within about 45 degrees of each other moves this share of their distance."""
_OPTIONAL_TABLES = ("sweep", "sweep_curves", "sample_trip")


class Groups(NamedTuple):
    groups: Table
    group_members: Table
    group_paths: Table

    def selected(self, selector: Selector) -> "Groups":
        groups = selector.results(self.groups, "group_id", ships=self.group_members, places=self.group_paths)
        return Groups(
            groups,
            selector.details(self.group_members, groups, "group_id", "group_id, vessel_id"),
            selector.details(self.group_paths, groups, "group_id", "group_id, ts"),
        )


def describe_groups(
    runner: Runner,
    *,
    kept: Table,
    paths: Table,
    vessels: Table,
    trips: Table | None,
    ports: Table,
    config: GroupConfig,
    open_tick: int | None = None,
) -> Groups:
    """Groups that reach `open_tick` may still change."""
    located = runner.run(
        "clusters/describe",
        *("numbered", "group_paths", "places"),
        kept=kept,
        paths=paths,
        vessels=vessels,
        step_s=config.step_s,
    )
    described = runner.run(
        "clusters/describe",
        *("groups", "group_members"),
        **located,
        trips=trips,
        nearest_ports=nearest_ports(runner, located.places, ports),
        step_s=config.step_s,
        link_distance_m=config.distance_m,
        together_share=_TOGETHER_SHARE,
        open_tick=open_tick,
    )
    return Groups(described.groups, described.group_members, located.group_paths)


def findings(
    runner: Runner,
    groups: Groups,
    trips: Table | None,
    other_tables: dict[str, Table],
    facts: dict[str, Any],
    on_input: list[str],
) -> Findings:
    """`on_input` are the sentences that come before the conclusion."""
    overview = runner.run(
        "clusters/overview",
        groups=groups.groups,
        group_members=groups.group_members,
        trips=trips,
        chosen=_top_list(runner, groups.groups),
        most_groups=MOST_EXAMINED,
    )
    facts = facts | overview.totals.record()
    return Findings(
        "clusters",
        {
            **groups._asdict(),
            "top_groups": overview.top_groups,
            "class_shares": overview.class_shares,
            **dict.fromkeys(_OPTIONAL_TABLES),
            **other_tables,
        },
        [*on_input, *selection_sentences(facts["selection"]), conclusion(facts), *notes(facts)],
        [
            Preview(
                "Groups that travelled furthest, without variants of the same ships", overview.printed_groups
            ),
            Preview("Classes of trips in groups", overview.printed_classes),
        ],
        facts=facts,
        conclusion=conclusion(facts),
    )


def _top_list(runner: Runner, groups: Table) -> Table:
    furthest = runner.output(
        "clusters/overview", "furthest", groups=groups, most_groups=MOST_EXAMINED
    ).arrow()
    # Only the rows that are examined become Python objects.
    rows = (row.values() for batch in furthest.to_batches(256) for row in batch.to_pylist())
    group_ids = np.array(without_variants((group_id, members) for group_id, members in rows), np.int64)
    columns = [to_arrow(np.arange(len(group_ids)) + 1), to_arrow(group_ids)]
    return runner.from_arrow("chosen", pyarrow.Table.from_arrays(columns, ["rank", "group_id"]))
