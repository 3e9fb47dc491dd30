-- A block of links, once for each shard of time that it reaches into.
SELECT
    shards.shard,
    all_links.*
FROM all_links
INNER JOIN shards ON all_links.block_start = shards.block_start
