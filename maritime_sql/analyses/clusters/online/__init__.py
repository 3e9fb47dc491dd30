"""`--state` and `--follow`: the batch steps and the batch tracker, on one piece of input after another."""

from dataclasses import replace

from maritime_sql.analyses.clusters.online.aligning import delay_s
from maritime_sql.analyses.clusters.online.events import send_events
from maritime_sql.analyses.clusters.online.increment import advance
from maritime_sql.analyses.clusters.online.state import CATALOG, State, opened_state
from maritime_sql.analyses.clusters.tables import findings
from maritime_sql.engine.duck import DuckRunner
from maritime_sql.engine.sphere import spherical
from maritime_sql.engine.steps import Step
from maritime_sql.errors import OptionError
from maritime_sql.ingest.ais import read_ais
from maritime_sql.options.clusters import ClustersOptions
from maritime_sql.results.result import Findings
from maritime_sql.tracks.cleaning import list_rejects
from maritime_sql.tracks.ports import list_ports, prepare_ports
from maritime_sql.units import counted, duration_s


def run_online(runner: DuckRunner, source: object, options: ClustersOptions) -> Findings:
    if options.follow and source is not None:
        raise OptionError("--follow reads standard input. Leave out the files, or use --state alone.")
    on_ports = prepare_ports(runner, options, list_ports(runner, options))
    with opened_state(runner, options) as state:
        intake = _Intake(runner, options, state)
        if options.follow and options.on_events:
            from maritime_sql.analyses.clusters.online.feed import pieces_of_stdin

            send_events(runner, state, options.on_events)
            for piece in pieces_of_stdin(options) if options.feed is None else options.feed:
                intake.take(piece, is_last=False)
                send_events(runner, state, options.on_events)
            intake.flush()
            send_events(runner, state, options.on_events)
        else:
            intake.take(source, is_last=True)
        runner.table("clusters/online/measured")
        runner.table("clusters/online/known_trips")
        runner.table("clusters/online/every_removed")
    list_rejects(runner, "unread", "every_removed")
    return findings(runner, options, [*intake.sentences(), on_ports], intake.places)


class _Intake:
    """Reads pieces of input into the state, and counts what became of their rows."""

    def __init__(self, runner: DuckRunner, options: ClustersOptions, state: State) -> None:
        self._runner, self._options, self._state = runner, options, state
        self._pieces = self.places = self._accepted = self._late = 0
        self._on_input: list[str] = []
        for name, like, extra in (
            ("arrived", "waiting", ", FALSE AS is_late, epoch_s AS clock_s"),
            ("late", "removed", ""),
            ("unread", "removed", ""),
            ("unsettled", "ended", ""),
            ("recent_trips", "trips", ", TRUE AS is_final"),
            ("recent_removed", "removed", ", TRUE AS is_final"),
        ):
            runner.table(Step(f"clusters/online/{name}", f"SELECT *{extra} FROM {CATALOG}.{like} LIMIT 0"))

    def take(self, source: object, *, is_last: bool) -> None:
        runner, progress = self._runner, self._state.progress
        if self._options.follow:
            runner.inputs.clear()  # A feed has no end of pieces, and their files are gone.
        # Once a feed has shown that it can be read, a few bad lines that come alone must not end it.
        is_proven = self._options.follow and self._accepted
        ais = read_ais(runner, source, replace(self._options, max_rejects=1) if is_proven else self._options)
        progress.ids_are_mmsi = ais.ids_are_mmsi
        runner.table(
            "clusters/online/arrived",
            is_feed=self._options.follow,
            newest_s=progress.newest_s,
            lateness_s=duration_s(self._options.lateness),
        )
        unread = Step("clusters/online/unread", "SELECT * FROM raw_rejects")
        runner.append(unread, "unread") if self._pieces else runner.table(unread)
        self._on_input = [] if self._options.follow else list(ais.summary)
        self._pieces += 1
        accepted, oldest_s, newest_s = runner.row(
            "clusters/online/arrived_totals", newest_s=progress.newest_s
        )
        self._accepted += accepted
        self._late += runner.append(spherical("clusters/online/late"), "late")
        if accepted:
            self.places += advance(runner, self._options, self._state, (oldest_s, newest_s), is_last=is_last)
        elif is_last:
            self.flush()

    def flush(self) -> None:
        """Search the steps that are not final yet, with no new rows."""
        if (newest_s := self._state.progress.newest_s) is not None:
            self._runner.table(Step("clusters/online/arrived", "SELECT * FROM arrived LIMIT 0"))
            self.places += advance(
                self._runner, self._options, self._state, (newest_s, newest_s), is_last=True
            )

    def sentences(self) -> list[str]:
        sentences = [*self._on_input, f"Accepted {counted(self._accepted, 'position')}."]
        if self._options.follow and (unread := self._runner.count("unread")):
            sentences.append(f"Could not read {counted(unread, 'row')}; they are in rejects.")
        if self._late:
            sentences.append(
                f"{counted(self._late, 'position')} came more than {self._options.lateness} behind the "
                "newest and went to rejects. Send rows in time order, or start a state with a longer "
                "--lateness."
            )
        if (step := self._state.progress.settled_step) is not None:
            (time,) = self._runner.row(
                spherical("clusters/online/settled_time"), settled_s=step * self._options.step_s
            )
            minutes = delay_s(self._options) / 60
            sentences.append(
                f"Steps up to {time} UTC are final: those over {minutes:g} min behind the newest."
            )
        return sentences
