"""The transactions behind the sets. Every set occurs in the same ones as its generator."""

from maritime_sql.engine.runner import Runner
from maritime_sql.engine.tables import Table
from maritime_sql.mining.itemsets import FrequentSets


class Occurrences:
    def __init__(self, runner: Runner, found: FrequentSets, min_size: int) -> None:
        self._runner = runner
        self._transactions = found.transactions
        self._largest_size = found.tree.size
        self.generators = runner.output(
            "mining/occurrences", "generators", sets=found.sets, min_size=min_size
        )
        """Those of the sets that have at least `min_size` items."""
        self._inputs = {
            "generators": self.generators,
            "pair_words": found.pair_words,
            "baskets": found.transactions.baskets,
            "items": found.transactions.items,
            "lists_single_items": min_size == 1,
        }

    def words(self) -> Table:
        """The bitmaps of the generators: `node, first_code, word, bits`."""
        levels = [self._output("first_words"), self._output("pair_level")]
        for size in range(3, self._largest_size + 1):
            levels.append(self._output("next_level", parent_words=levels[-1], size=size))
        return self._runner.union(levels)

    def word_baskets(self) -> Table:
        """`code, word, baskets`, which has the transaction for each bit of a word."""
        return self._output("word_baskets")

    def rows(self, words: Table | None = None, word_baskets: Table | None = None) -> Table:
        """A view of `node, basket`. A caller may give fewer words, or other values for the baskets."""
        words, word_baskets = words or self.words(), word_baskets or self.word_baskets()
        return self._output("occurrences", words=words, word_baskets=word_baskets)

    def _output(self, name: str, **arguments: object) -> Table:
        arguments["bit_positions"] = self._transactions.bit_positions
        return self._runner.output("mining/occurrences", name, **self._inputs, **arguments)
