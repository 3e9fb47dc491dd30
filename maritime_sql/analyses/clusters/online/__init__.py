"""`--state` and `--follow`: a batch run's stages and tracker, on one piece of input after another."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from maritime_sql.analyses.clusters.online.intake import Intake
from maritime_sql.analyses.clusters.online.outbox import send_events
from maritime_sql.analyses.clusters.online.pipeline import Pipeline
from maritime_sql.analyses.clusters.online.settings import continued_options, own_rules, settings_of
from maritime_sql.analyses.clusters.online.state import State, opened_state
from maritime_sql.analyses.clusters.summary import online_sentences
from maritime_sql.analyses.clusters.tables import describe_groups, findings
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.errors import OptionError, option_name
from maritime_sql.ingest.ais import read_ais
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.results.result import Findings
from maritime_sql.tracks import summary as tracks_summary
from maritime_sql.tracks.prepare import read_ports
from maritime_sql.tracks.selection import Selection, Selector
from maritime_sql.units import duration_s


def run_online(runner: DuckRunner, source: object, options: ClustersOptions) -> Findings:
    if options.follow and source is not None:
        raise OptionError(
            f"{option_name('follow')} reads standard input. Leave out the files, or use "
            f"{option_name('state')} alone."
        )
    ports = read_ports(runner, None, options)
    (digest,) = runner.output("clusters/online_rows", "ports_digest", ports=ports.ports).row()
    path = Path(options.state) if options.state else None
    asked = settings_of(options, digest)
    with opened_state(runner, path, asked) as state:
        options = continued_options(options, state, digest)
        state.commit()
        intake = Intake(runner, state, duration_s(options.lateness), is_feed=options.follow)
        pipeline = Pipeline(runner, state, ports.ports, options)
        if options.follow and options.on_events:
            _follow(runner, state, intake, pipeline, options, options.on_events)
            selection, on_input = Selection(), []
        else:
            ais = read_ais(runner, source, options)
            selection, on_input = Selection.of(options, is_stored=ais.is_stored), list(ais.summary)
            pipeline.take(*intake.take(ais), is_last=True)
            state.commit()
        so_far = runner.run(
            "clusters/online_groups",
            *("kept", "paths", "vessels", "trips"),
            all_groups=pipeline.so_far("ended"),
            all_trips=pipeline.so_far("trips"),
        )
        removed = runner.output(
            "clusters/online_rows", "rejected", removed=pipeline.so_far("removed"), late=intake.late
        )
        selector = Selector(runner, selection, state["details"])

    trips = None if options.aligned else so_far.trips
    groups = describe_groups(
        runner,
        kept=so_far.kept,
        paths=so_far.paths,
        vessels=so_far.vessels,
        trips=trips,
        ports=ports.ports,
        config=pipeline.config,
        open_tick=-(2**62) if state.progress.final_tick is None else state.progress.final_tick,
    )
    facts = {"read": on_input} | ports.facts | pipeline.config.facts() | intake.facts() | pipeline.facts()
    facts |= {"groups_in_all": groups.groups.count(), "selection": selector.facts}
    facts |= {"own_rules": own_rules(state, asked), "trips_so_far": trips and trips.count()}
    rejects = runner.output("tracks/totals", "rejects", unread=intake.unread, removed=removed)
    on_input = [*tracks_summary.sentences(facts), *online_sentences(facts)]
    return findings(runner, groups.selected(selector), trips, {"rejects": rejects}, facts, on_input)


def _follow(
    runner: DuckRunner,
    state: State,
    intake: Intake,
    pipeline: Pipeline,
    options: ClustersOptions,
    send: Callable[[list[str]], object],
) -> None:
    from maritime_sql.analyses.clusters.online.feed import pieces_of_stdin

    send_events(state, send)
    for piece in pieces_of_stdin(options) if options.feed is None else options.feed:
        runner.inputs.clear()  # A feed has no end of pieces, and their files are gone.
        # Once a feed has shown that it can be read, a few bad lines that come alone must not end it.
        reading = replace(options, max_rejects=1) if intake.n_accepted else options
        ais = read_ais(runner, piece, reading, is_fragment=True)
        pipeline.take(*intake.take(ais), is_last=False)
        state.commit()
        send_events(state, send)
    pipeline.take(state.no_rows("pending"), state["details"], is_last=True)
    state.commit()
    send_events(state, send)
    intake.refuse_if_mostly_late()
