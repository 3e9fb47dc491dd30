"""Co-occurrence with pandas and mlxtend: cooccur_pandas_mlxtend.py POSITIONS.parquet OUT.parquet MIN_COUNT"""

import sys

import pandas as pd
from mlxtend.frequent_patterns import fpgrowth
from mlxtend.preprocessing import TransactionEncoder


def frequent_sets(baskets, min_count):
    encoder = TransactionEncoder()
    matrix = encoder.fit(baskets).transform(baskets, sparse=True)
    frame = pd.DataFrame(matrix.toarray(), columns=list(map(str, encoder.columns_)))
    # Half a transaction less, because fpgrowth loses sets exactly at the threshold.
    found = fpgrowth(frame, (min_count - 0.5) / len(baskets), use_colnames=True)
    counts = (found["support"] * len(baskets)).round().astype(int)
    return pd.DataFrame({"items": found["itemsets"].map(sorted), "count": counts})


if __name__ == "__main__":
    positions = pd.read_parquet(sys.argv[1])
    ship, time, lon, lat = (positions[name] for name in positions.columns[:4])
    x = ((lon * 1e7).round().astype("int64") + 1_800_000_000) // 26_000
    y = ((lat * 1e7).round().astype("int64") + 900_000_000) // 34_000
    seen = pd.DataFrame({"slot": time.dt.floor("h"), "x": x, "y": y, "ship": ship}).drop_duplicates()
    shared = seen[seen.duplicated(["slot", "x", "y"], keep=False)]
    sets = frequent_sets(shared.groupby(["slot", "x", "y"])["ship"].agg(list).tolist(), int(sys.argv[3]))
    sets[sets["items"].map(len) > 1].to_parquet(sys.argv[2])
