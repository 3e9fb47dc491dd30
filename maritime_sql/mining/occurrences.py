"""The transactions behind the sets. Every set occurs in the same ones as its generator."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.itemsets import FrequentSets


class Occurrences:
    def __init__(self, runner: Runner, found: FrequentSets, min_size: int) -> None:
        """Rebuild the bitmaps of the generators of the sets that have at least `min_size` items."""
        self._runner = runner
        transactions = found.transactions
        self._inputs = {
            "generators": runner.output(
                "mining/occurrences", "generators", sets=found.sets, min_size=min_size
            ),
            "pair_words": found.pair_words,
            "bit_positions": transactions.bit_positions,
            "baskets": transactions.baskets,
            "items": transactions.items,
            "lists_single_items": min_size == 1,
        }
        levels = [self._output("first_words"), self._output("pair_level")]
        for size in range(3, found.tree.size + 1):
            levels.append(self._output("next_level", parent_words=levels[-1], size=size))
        self.words = runner.union(levels)
        """`node, first_code, word, bits`."""
        self.word_baskets = self._output("word_baskets")
        """`code, word, baskets`, which has the transaction for each bit of a word."""

    def rows(self, word_baskets: Table | None = None) -> Table:
        """A view of `node, basket`. A caller may have put other values in the lists of `word_baskets`."""
        return self._output("occurrences", words=self.words, word_baskets=word_baskets or self.word_baskets)

    def _output(self, name: str, **arguments: object) -> Table:
        return self._runner.output("mining/occurrences", name, **self._inputs, **arguments)
