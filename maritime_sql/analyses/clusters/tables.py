"""From measured groups to the tables and sentences that users get."""

from itertools import product

import pyarrow

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.sphere import spherical
from maritime_sql.engine.steps import Step
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.tracks.ports import find_nearest_ports
from maritime_sql.units import counted


def findings(
    runner: Runner, options: ClustersOptions, summary: list[str], places: int, smaller_size: int = 0
) -> Findings:
    """Needs `measured`, `travelled`, `known_trips`, `ports` and `rejects`.

    `smaller_size` is a size that has groups, where the run's own has none.
    """
    step_s = options.step_s
    runner.table("clusters/numbered_groups")
    runner.drop("measured")
    runner.view("clusters/group_places")
    find_nearest_ports(runner, "group_places")
    runner.table("clusters/group_members", step_s=step_s)
    runner.table(spherical("clusters/groups"), "described_groups", step_s=step_s)
    runner.view(spherical("clusters/group_paths"), step_s=step_s)
    runner.table("clusters/class_shares")
    runner.table("tracks/sorted_rejects")
    if options.is_sweep:
        _sweep(runner, options)
    tables: dict[str, str | None] = {
        "groups": "described_groups",
        "group_members": "group_members",
        "group_paths": "group_paths",
        "class_shares": "class_shares",
        "sweep": "sweep" if options.is_sweep else None,
        "rejects": "sorted_rejects",
    }
    previews = [
        Preview("Groups that sailed furthest", "clusters/top_groups"),
        Preview("Trip classes in groups", Step("clusters/by_class", "SELECT * FROM class_shares")),
    ]
    return Findings(
        "clusters", tables, [*summary, *_sentences(runner, options, places, smaller_size)], previews
    )


def _sweep(runner: Runner, options: ClustersOptions) -> None:
    grid = product(options.kinds, options.swept_sizes, options.swept_durations_s, options.swept_distances_m)
    names = ("kind", "min_size", "min_duration_s", "link_distance_m", "level")
    rows = [dict(zip(names, (*each, options.distances_m.index(each[-1])), strict=True)) for each in grid]
    runner.register("sweep_settings", pyarrow.Table.from_pylist(rows))
    runner.table("clusters/sweep", min_speed_kn=options.min_speed)


def _sentences(runner: Runner, options: ClustersOptions, places: int, smaller_size: int) -> list[str]:
    flocks, convoys, largest, still_open = runner.row("clusters/totals")
    counts = {"clique": counted(flocks, "flock"), "connected": counted(convoys, "convoy")}
    sentences = [
        f"Found {' and '.join(counts[kind] for kind in options.kinds)} of at least {options.min_size} ships "
        f"within {options.distance} for {options.min_duration}"
        + (f"; the largest has {largest} ships." if largest else ".")
    ]
    slow = fastest_kn = 0
    if options.min_speed and not options.is_online and not options.is_sweep:
        slow, fastest_kn = runner.row("clusters/slow_groups", min_speed_kn=options.min_speed)
    if slow:
        sentences.append(
            f"Left out {counted(slow, 'group')} slower than {options.min_speed:g} kn"
            + ("." if largest else f"; the fastest made {fastest_kn:.2f} kn, so lower --min-speed.")
        )
    elif not largest and not places and not options.aligned:
        sentences.append(
            "No ship was on a trip at any step. If they stay in port, use --ports none; if they report "
            f"less often than every {options.max_gap}, raise --max-gap."
        )
    elif smaller_size:
        sentences.append(
            f"At most {smaller_size} ships stay together that long, so try --min-size {smaller_size}; "
            "--sweep counts groups for many settings at once."
        )
    elif not largest:
        sentences.append(
            "A smaller --min-size, a shorter --min-duration or a longer --distance would give groups; "
            "--sweep counts them for many settings at once."
        )
    if still_open:
        sentences.append(f"{counted(still_open, 'group')} may still change (is_open).")
    if options.is_sweep:
        sentences.append(f"The table sweep counts the groups at {counted(runner.count('sweep'), 'setting')}.")
    return sentences
