-- One row a part of the profile of the ship that the options describe.
SELECT
    $ship AS ship,
    unnest($dimensions) AS dimension,
    nullif(unnest($stated), '') AS stated,
    unnest(CAST($amounts AS DOUBLE[])) AS amount
