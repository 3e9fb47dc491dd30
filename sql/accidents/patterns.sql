-- Counts the accidents, and groups those that are alike so that later stages handle each kind once.
-- A pattern is a distinct set of causes with a severity.
-- inputs: records(accident_id, severity, severity_name), causes(accident_id, cause)
-- outputs: severities, cause_counts, top_causes, unweighted_causes, set_causes, patterns, members,
--     mined_causes
-- portable: no

-- step: severities (view). One row per severity, the worst first.
SELECT
    severity,
    min(severity_name) AS severity_name,
    count(*) AS records
FROM {records}
GROUP BY severity
ORDER BY severity DESC NULLS LAST;

-- step: cause_counts (view). One row per cause, the commonest first.
SELECT
    cause,
    count(*) AS records
FROM {causes}
GROUP BY cause
ORDER BY records DESC, cause ASC;

-- step: top_causes (view). The commonest causes, for the printout.
SELECT
    cause,
    records AS accidents
FROM {cause_counts}
ORDER BY records DESC, cause ASC
LIMIT 10;

-- step: unweighted_causes. One row per cause that the weights lack, the commonest first.
SELECT
    cause,
    records
FROM {cause_counts}
WHERE list_contains(CAST($unweighted AS VARCHAR[]), cause)
ORDER BY records DESC, cause ASC;

-- step: listed. One row per accident. Accidents with the same causes share a `cause_set`.
WITH cause_lists AS (
    SELECT
        accident_id,
        list_sort(list(cause)) AS causes
    FROM {causes}
    GROUP BY accident_id
)

SELECT
    row_number() OVER in_order AS record_no,
    records.accident_id,
    records.severity,
    cause_lists.causes,
    dense_rank() OVER (ORDER BY cause_lists.causes) AS cause_set
FROM {records}
LEFT JOIN cause_lists ON records.accident_id = cause_lists.accident_id
WINDOW in_order AS (ORDER BY cause_lists.causes, records.severity, records.accident_id);

-- step: set_causes. One row per cause of a distinct set of causes.
SELECT DISTINCT
    cause_set,
    unnest(causes) AS cause
FROM {listed};

-- step: patterns. One row per pattern that is mined.
-- An unknown severity would count against every rule for a known one, so it is left out.
SELECT
    min(record_no) AS pattern,
    cause_set,
    severity,
    count(*) AS records
FROM {listed}
WHERE severity IS NOT NULL OR NOT $has_severity
GROUP BY cause_set, severity
ORDER BY pattern;

-- step: members. One row per accident, with its pattern if it is mined.
SELECT
    listed.record_no,
    listed.accident_id,
    listed.cause_set,
    patterns.pattern
FROM {listed}
LEFT JOIN {patterns}
    ON listed.cause_set = patterns.cause_set AND listed.severity IS NOT DISTINCT FROM patterns.severity;

-- step: mined_causes (view). One row per cause of a mined accident, with the accidents numbered from 0.
SELECT
    dense_rank() OVER (ORDER BY members.record_no) - 1 AS record_no,
    set_causes.cause
FROM {members}
INNER JOIN {set_causes} ON members.cause_set = set_causes.cause_set
WHERE members.pattern IS NOT NULL
ORDER BY members.record_no, set_causes.cause;
