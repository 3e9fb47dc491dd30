-- Takes a sample of an input, by which its columns are judged.
-- inputs: input
-- outputs: first_values
-- portable: no

-- step: first_values (view). One row, with the first values of each column as a list of text.
SELECT list(CAST(COLUMNS($names) AS VARCHAR))
FROM (SELECT * FROM {input} LIMIT $n_rows) AS first_rows;  -- noqa: AM09
