-- A line of a text file. The delimiter is a control character that text does not hold.
SELECT nfc_normalize(line) AS line
FROM read_csv(
    $path,
    columns = { 'line': 'VARCHAR' }, delim = chr(1), quote = '', escape = '', header = FALSE,
    auto_detect = FALSE, strict_mode = FALSE, hive_partitioning = FALSE, compression = 'none'
)
