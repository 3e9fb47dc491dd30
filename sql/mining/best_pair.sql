-- One row: the count of the most frequent pair, whatever the threshold.
WITH pairs AS (
    SELECT count(*) AS count
    FROM entries AS a
    INNER JOIN entries AS b ON a.basket = b.basket AND a.item < b.item
    GROUP BY a.item, b.item
)

SELECT coalesce(max(count), 0) FROM pairs
