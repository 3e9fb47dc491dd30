"""When and where each set of ships met, and whether they were there at the same moment."""

from collections.abc import Callable
from itertools import count

from maritime_sql.analyses.cooccur.instances import TOGETHER_S, Instances
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.descriptions import describe_sets
from maritime_sql.mining.itemsets import FrequentSets
from maritime_sql.mining.occurrences import Occurrences


class Meetings:
    """The instances behind the sets that a search found."""

    def __init__(self, runner: Runner, found: FrequentSets, instances: Instances) -> None:
        self._runner = runner
        self._instances = instances
        self._eligible = found.eligible
        self._values = instances.grid.values | {
            "together_s": TOGETHER_S,
            "with_details": bool(instances.visits),
        }
        occurrences = Occurrences(runner, found, min_size=2)
        self._meetings = self._described(
            "meetings",
            occurrences.generators,
            lambda generators: self._find_meetings(occurrences, generators),
        )

    def output(self, name: str, **arguments: object) -> Table:
        """An output of `sql/cooccur/details.sql` that follows from the meetings."""
        return self._step(name, sets=self._eligible, meetings=self._meetings, **arguments)

    def details(self, numbered: Table) -> Table:
        """One row per listed set."""

        def find_moments(sets: Table) -> Table:
            return self.output("set_moments", numbered=sets, together=self._count_together(sets))

        return self.output("details", timed=self._described("times_of_sets", numbered, find_moments))

    def _step(self, name: str, **arguments: object) -> Table:
        return self._runner.output(
            "cooccur/details", name, **self._values | self._instances.visits | arguments
        )

    def _described(self, name: str, sets: Table, describe: Callable[[Table], Table]) -> Table:
        inputs = [self._instances.transactions.shared]
        return describe_sets(self._runner, name, sets, inputs, self._values, describe)

    def _find_meetings(self, occurrences: Occurrences, generators: Table) -> Table:
        words = occurrences.words()
        if generators is not occurrences.generators:
            words = self._step("words", all_words=words, generators=generators).materialize()
        slot_bits = occurrences.rows(words, self._step("word_slots", word_baskets=occurrences.word_baskets()))
        return self._step(
            "generator_meetings",
            generators=generators,
            words=words,
            slot_bits=slot_bits,
            bit_positions=self._instances.transactions.bit_positions,
        )

    def _count_together(self, numbered: Table) -> Table:
        """Narrow the moments that a set's ships share, one member at a time."""
        runner = self._runner
        start = runner.run(
            "cooccur/visits",
            "wanted_overlaps",
            "first_prefixes",
            numbered=numbered,
            **self._instances.visits,
        )
        prefixes, spans, together = start.first_prefixes, None, []
        for member in count(2):
            step = runner.run(
                "cooccur/visits",
                *("prefixes", "common_spans", "together"),
                wanted_overlaps=start.wanted_overlaps,
                shorter=prefixes,
                shorter_spans=spans,
                member=member,
            )
            prefixes, spans = step.prefixes, step.common_spans
            together.append(step.together)
            if not spans.count():
                break
        return runner.union(together)
