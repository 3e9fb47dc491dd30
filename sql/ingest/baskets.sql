-- Turns the three forms of transaction data into one row per basket and item.
-- inputs: pairs(basket, item, _file, _row), bad_lines, matrix(basket, flags, _file, _row), baskets(items)
-- outputs: totals, first_orphan, listed_items, first_bad_line, flagged_items, first_stray, matrix_total,
--     item_lists, line_items
-- portable: no

-- step: totals (view). For a table of pairs, one row: the number of transactions, and whether an item has
-- none.
SELECT
    count(DISTINCT basket) AS transactions,
    bool_or(CASE WHEN basket IS NULL THEN item IS NOT NULL END) AS has_orphans
FROM {pairs};

-- step: first_orphan (view). Where the first item without a transaction is.
SELECT
    _file,
    _row
FROM {pairs}
WHERE basket IS NULL AND item IS NOT NULL
ORDER BY ALL
LIMIT 1;

-- step: listed_items (view). One row per item of a transaction.
SELECT
    basket,
    item
FROM {pairs}
WHERE item IS NOT NULL;

-- step: first_bad_line (view). The first line that does not fit the table, if there is one.
SELECT * FROM {bad_lines}
ORDER BY file, row_number
LIMIT 1;

-- step: flags (view). For a matrix, one row per value that is not a plain 0.
SELECT
    basket,
    item,
    written,
    coalesce(parse_boolean(written), CASE parse_double(written) WHEN 1 THEN TRUE WHEN 0 THEN FALSE END)
        AS is_present,
    _file,
    _row
FROM (SELECT
    basket,
    unnest($names) AS item,
    unnest(flags) AS written,
    _file,
    _row
FROM {matrix}) AS listed
WHERE written != '0';

-- step: flagged_items (view). One row per item of a transaction.
SELECT
    basket,
    item
FROM {flags}
WHERE is_present AND basket IS NOT NULL;

-- step: first_stray (view). The first value that is neither yes, no nor missing, if there is one.
SELECT
    _file,
    _row,
    item,
    written
FROM {flags}
WHERE is_present IS NULL AND parse_text(written) IS NOT NULL
ORDER BY ALL
LIMIT 1;

-- step: matrix_total (view). One row.
SELECT count(DISTINCT basket) AS transactions FROM {matrix};

-- step: text_lines (view). For a file of baskets, its lines. The delimiter is a character that text does not
-- hold.
SELECT normal_text(line) AS line
FROM
    read_csv(
        $paths,
        columns = { 'line': 'VARCHAR' }, delim = chr(1), quote = '', escape = '', header = FALSE,
        auto_detect = FALSE, strict_mode = FALSE, hive_partitioning = FALSE, compression = 'none'
    )
-- A spreadsheet may name its delimiter in a line such as `sep=;`.
WHERE NOT (starts_with(line, 'sep=') AND strlen(line) = 5);

-- step: item_lists (view, when is_spaced). One row per line that white space divides. Some items may be
-- empty.
SELECT string_split(replace(line, chr(9), ' '), ' ') AS items
FROM {text_lines}
WHERE regexp_matches(line, '\S');

-- step: item_lists (view, unless is_spaced). One row per line that a delimiter divides.
SELECT
    CASE
        WHEN contains(line, '"')
            THEN list_transform(
                regexp_extract_all(line, $pattern),
                lambda written: trim(replace(regexp_replace(written, '^ *"(.*)" *.?$', '\1'), '""', '"'))
            )
        WHEN contains(line, ' ')
            THEN list_transform(string_split(line, $delimiter), lambda written: trim(written))
        ELSE string_split(line, $delimiter)
    END AS items
FROM {text_lines}
WHERE regexp_matches(replace(line, $delimiter, ''), '[^\s"]');

-- step: line_items (view). One row per item of a basket. Baskets are numbered from 1 in the order of their
-- lines.
SELECT
    basket,
    item
FROM (SELECT
    rowid + 1 AS basket,
    unnest(items) AS item
FROM {baskets}) AS listed
WHERE item != '';
