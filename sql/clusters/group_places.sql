-- Where a group formed.
SELECT
    group_id AS place_no,
    lon,
    lat
FROM numbered_groups
