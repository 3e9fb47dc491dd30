"""Frequent sets of a basket file, to Parquet: baskets.py pyfim|mlxtend BASKETS.dat.gz OUT.parquet MIN_COUNT

Like `maritime-sql rules`, it writes each set's sorted items, and a flat twin table beside OUT.
"""

import gzip
import sys

import pyarrow
import pyarrow.compute
import pyarrow.parquet

library, source, out, min_count = *sys.argv[1:4], int(sys.argv[4])
with gzip.open(source, "rt") as lines:
    baskets = [line.split() for line in lines]

if library == "pyfim":
    import fim

    # pyfim omits an item that is in every basket, and an empty basket prevents that.
    found = fim.fpgrowth([*baskets, []], target="s", supp=-min_count)
    table = pyarrow.table({"items": [sorted(items) for items, _ in found], "count": [n for _, n in found]})
else:
    from cooccur_pandas_mlxtend import frequent_sets

    table = pyarrow.Table.from_pandas(frequent_sets(baskets, min_count))

pyarrow.parquet.write_table(table, out)
twin = {
    "itemset_id": pyarrow.compute.list_parent_indices(table["items"]),
    "item": pyarrow.compute.list_flatten(table["items"]),
}
pyarrow.parquet.write_table(pyarrow.table(twin), f"{out}.flat")
