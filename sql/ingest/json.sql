-- Turns nested data into JSON records, one per row, and opens the lists within them.
-- inputs: traced(_file_no, _row), records(json, _file_no, _row)
-- outputs: from_file, from_columns, structures, unwrapped, elements
-- portable: no

-- step: from_file (view). One row per value of a JSON Lines file, or per element of a file that is one list.
SELECT
    json,
    1 AS _file_no,
    CAST(NULL AS BIGINT) AS _row
FROM read_json_objects(
    $path,
    format = 'auto', compression = 'uncompressed', hive_partitioning = FALSE,
    maximum_object_size = $largest_bytes
);

-- step: from_columns (view). One row per row of a typed table.
SELECT
    to_json(struct_pack(unpack(COLUMNS($names)))) AS json,
    _file_no,
    _row
FROM {traced};

-- step: structures (view). One row per kind of record, with its keys and the types of their values.
SELECT
    json_structure(json) AS structure,
    count(*) AS n_records
FROM {records}
GROUP BY structure
ORDER BY structure;

-- step: unwrapped (view). One row per element of the list that each record wraps.
SELECT * REPLACE (unnest(json_extract(json, $path)) AS json)
FROM {records};

-- step: with_lists (view, when is_numbered). Each record with its list.
SELECT * REPLACE (json_extract(json, $path) AS json)
FROM {records};

-- step: with_lists (view, unless is_numbered). The same, numbered, so that the elements share their record's
-- number.
SELECT * REPLACE (json_extract(json, $path) AS json, row_number() OVER () AS _row)
FROM {records};

-- step: elements (view). One row per element of the list, and one for a record whose list is empty.
SELECT * REPLACE (unnest(list_resize(coalesce(json, []), greatest(len(json), 1))) AS json)
FROM {with_lists};
