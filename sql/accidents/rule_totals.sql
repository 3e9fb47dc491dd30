-- One row: the rules, those that the genetic search found, and the key ones.
SELECT
    count(*) AS rules,
    count(*) FILTER (found_by = 'iga') AS searched,
    count(*) FILTER (is_key) AS key_rules
FROM rules
