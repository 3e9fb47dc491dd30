"""EvolvingClusters on links between ships: Arrow in, Arrow out, and no engine.

`shard.track_shard` finds the groups of one span of steps. `joining.ShardJoiner` joins consecutive spans
exactly. Batch, online and distributed runs differ only in how they cut time.
"""
