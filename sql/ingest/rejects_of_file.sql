-- A rejected row of one file.
SELECT * FROM raw_rejects
WHERE file = $file
