-- Counts and shows the rows of an input that could not be used.
-- inputs: rejects(reason, file, row_number, row_text)
-- outputs: by_reason, first_by_reason, by_file, of_file, no_rejects
-- portable: no

-- step: by_reason (view). One row per reason, the commonest first.
SELECT
    reason,
    count(*) AS n_rows
FROM {rejects}
GROUP BY reason
ORDER BY n_rows DESC, reason ASC;

-- step: first_by_reason (view). The first row that was rejected for each reason.
SELECT
    reason,
    file,
    row_number,
    row_text
FROM {rejects}
QUALIFY row_number() OVER (PARTITION BY reason ORDER BY file, rejects.row_number) = 1
ORDER BY reason;

-- step: by_file (view). One row per file that has enough faulty rows to be judged on its own.
SELECT
    file,
    count(*) AS n_rows
FROM {rejects}
WHERE NOT list_contains($harmless, reason)
GROUP BY file
HAVING count(*) >= 10
ORDER BY file;

-- step: of_file (view). The rejects of one file.
SELECT * FROM {rejects}
WHERE file = $file;

-- step: no_rejects (view). No row, in the columns that a reject has.
SELECT
    CAST(NULL AS VARCHAR) AS reason,
    CAST(NULL AS VARCHAR) AS file,
    CAST(NULL AS BIGINT) AS row_number,
    CAST(NULL AS VARCHAR) AS row_text
WHERE FALSE;
