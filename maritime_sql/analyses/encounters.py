"""`encounters`: two ships that stay close and slow, far from port."""

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.sphere import DEGREE_M, KNOT_M_PER_S, chord_m, spherical
from maritime_sql.options.encounters import EncountersOptions
from maritime_sql.results.result import Findings, Preview
from maritime_sql.results.run import public
from maritime_sql.tracks.cleaning import prepare_positions
from maritime_sql.tracks.close_pairs import extent_of_places, place_ships, view_close_pairs
from maritime_sql.tracks.ports import (
    SHORELINE,
    STILL_KN,
    find_nearest_ports,
    find_ports_in_reach,
    list_ports,
    prepare_ports,
)
from maritime_sql.tracks.trips import resample_tracks
from maritime_sql.units import counted, duration_s, length_m


@public(EncountersOptions)
def encounters(runner: DuckRunner, source: object, options: EncountersOptions) -> Findings:
    """Find slow meetings of two ships at sea. The result has `encounters` and `rejects`."""
    listed = list_ports(runner, options)
    prepared = prepare_positions(runner, source, options, need_speed=options.finds_anchorages)
    on_ports = prepare_ports(runner, options, listed)
    resample_tracks(runner, options)
    port_distance_m = length_m(options.port_distance)
    find_ports_in_reach(runner, "trip_steps", port_distance_m)
    runner.view("encounters/offshore", "aligned", port_chord_m=chord_m(port_distance_m))
    place_ships(runner)
    runner.drop("hops")
    extent = extent_of_places(runner)
    view_close_pairs(runner, length_m(options.distance), extent)
    values = {"step_s": options.step_s, "knot_m_per_s": KNOT_M_PER_S, "median_speed_kn": options.median_speed}
    runner.table("encounters/meeting_steps", min_steps=-(-duration_s(options.min_duration) // options.step_s))
    runner.table(spherical("encounters/meetings"), **values)
    moored = runner.table(
        spherical("encounters/moored"),
        shore_m=options.shore_distance_m,
        shore_deg=options.shore_distance_m / DEGREE_M,
        still_kn=STILL_KN,
        shoreline=str(SHORELINE),
    )
    on_moored = f"Left out {counted(moored, 'meeting')} of ships lying still by the shore (--shore-distance)."
    find_nearest_ports(runner, "meetings")
    runner.table("tracks/sorted_vessels")
    runner.table(spherical("encounters/encounters"), **values)
    runner.table("tracks/sorted_rejects")
    return Findings(
        "encounters",
        {"encounters": "encounters", "rejects": "sorted_rejects"},
        [
            *prepared.summary,
            on_ports,
            *([on_moored] if moored else []),
            *_sentences(runner, options, extent.places),
        ],
        [Preview("Longest encounters", "encounters/top_encounters")],
    )


def _sentences(runner: DuckRunner, options: EncountersOptions, places: int) -> list[str]:
    found, pairs, next_speed_kn = runner.row("encounters/totals", median_speed_kn=options.median_speed)
    rule = (
        f"within {options.distance} for {options.min_duration}, under {options.median_speed:g} kn, "
        f"at least {options.port_distance} from port"
    )
    if found:
        return [f"Found {counted(found, 'encounter')} between {counted(pairs, 'pair')} of ships: {rule}."]
    if runner.count("moored"):
        advice = "--shore-distance 0 would keep those by the shore."
    elif next_speed_kn is not None:
        advice = f"The slowest such meeting made {next_speed_kn:.1f} kn; raise --median-speed above that."
    elif longest := runner.rows("encounters/longest_meeting"):
        minutes = longest[0][0] * options.step_s / 60
        advice = f"The longest meeting took {minutes:g} min; lower --min-duration or --port-distance."
    elif places:
        advice = "No two ships came that close there; raise --distance or lower --port-distance."
    else:
        advice = "No ship was that far from port at any step; lower --port-distance."
    return [f"Found no encounter: no two ships were {rule}.", advice]
