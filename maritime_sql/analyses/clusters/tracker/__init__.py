"""EvolvingClusters on links between ships: it takes and gives Arrow tables, and runs no SQL.

`shard.track_shard` finds the groups of one shard, a period of consecutive ticks. `joining.ShardJoiner` joins
the groups of consecutive shards exactly. Batch, online and Spark runs differ only in how they cut time.
"""
