"""When and where each set of ships met, and whether they were there at the same moment."""

from itertools import count

from maritime_sql.analyses.cooccur.instances import TOGETHER_S, Instances
from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.itemsets import FrequentSets
from maritime_sql.mining.occurrences import Occurrences

_KEPT_PAIRS_PER_ROW = 8
"""A store keeps the overlaps of all ships unless the instances are more crowded than this."""


class Meetings:
    """The instances behind the sets that a search found."""

    def __init__(self, runner: Runner, found: FrequentSets, instances: Instances) -> None:
        self._runner = runner
        self._instances = instances
        occurrences = Occurrences(runner, found, min_size=2)
        self._arguments = instances.grid.values | {"words": occurrences.words, "sets": found.eligible}
        self._all_sets = found.sets
        word_slots = self.output("word_slots", word_baskets=occurrences.word_baskets)
        self._arguments |= runner.run(
            "cooccur/details", "slot_words", "slot_counts", slot_bits=occurrences.rows(word_slots)
        )

    def output(self, name: str, **arguments: object) -> Table:
        """An output of `sql/cooccur/details.sql`."""
        return self._runner.output("cooccur/details", name, **self._arguments | arguments)

    def details(self, numbered: Table) -> Table:
        """One row per listed set."""
        return self.output(
            "details",
            **self._instances.visits,
            sets=self._all_sets,
            numbered=numbered,
            together=self._count_together(numbered),
            together_s=TOGETHER_S,
        )

    def _count_together(self, numbered: Table) -> Table:
        """Narrow the moments that a set's ships share, one member at a time."""
        runner = self._runner
        start = runner.run(
            "cooccur/visits",
            "wanted_overlaps",
            "first_prefixes",
            numbered=numbered,
            span_pairs=self._overlaps(),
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

    def _overlaps(self) -> Table:
        runner, visits = self._runner, self._instances.visits
        overlaps = runner.output("cooccur/visits", "span_pairs", spans=visits.spans)
        if not self._instances.transactions.is_kept:
            return overlaps
        (pairs,) = runner.output("cooccur/visits", "overlap_bound", shared=visits.shared).row()
        if pairs > _KEPT_PAIRS_PER_ROW * visits.shared.count():
            return overlaps
        return runner.reuse(
            "overlaps", [visits.spans], None, lambda: {"span_pairs": overlaps.materialize()}
        ).span_pairs
