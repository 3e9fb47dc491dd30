-- A port of the World Port Index.
SELECT
    port,
    country,
    lon,
    lat
FROM read_parquet($path)
