"""The default rules of `psc rules` by Polars and pyfim: psc_polars_fim.py IN category|code OUT"""

import sys
from itertools import combinations

import fim
import polars as pl

source, level, out = sys.argv[1:]
digits, confidence_percent, lift_tenths = (2, 20, 12) if level == "category" else (5, 10, 15)

rows = (
    pl.scan_csv(source, schema_overrides={"code": pl.String})
    if source.endswith(".csv")
    else pl.scan_parquet(source)
)
item = pl.col("code").str.head(digits).cast(pl.Int32)
grouped = rows.select("inspection_id", item).group_by("inspection_id").agg(pl.col("code").drop_nulls())
baskets = grouped.collect()["code"].to_list()
inspections = len(baskets)
min_count = -(-inspections // 100) if level == "category" else max(30, -(-inspections // 2000))

found = fim.arules(baskets, supp=-min_count, conf=confidence_percent - 1e-6, zmin=2, report="abh", mode="o")
counts = {(right, frozenset(left)): figures for right, left, *figures in found}


def is_redundant(right, left, count, left_count):
    shorter = (frozenset(part) for size in range(1, len(left)) for part in combinations(left, size))
    rivals = (counts[right, part] for part in shorter if (right, part) in counts)
    return any(rival * left_count >= count * rival_left for rival, rival_left, _ in rivals)


rules = [
    (sorted(f"{item:0{digits}}" for item in left), [f"{right:0{digits}}"], count, left_count)
    for (right, left), (count, left_count, right_count) in counts.items()
    if 10 * count * inspections >= lift_tenths * left_count * right_count
    and not is_redundant(right, left, count, left_count)
]
pl.DataFrame(rules, ["antecedent", "consequent", "count", "antecedent_count"], orient="row").write_parquet(
    out
)
