-- A fix from which a shared id's fixes belong to this track.
SELECT
    unnest($ships) AS ship,
    unnest($fix_nos) AS fix_no,
    unnest($track_nos) AS track_no
