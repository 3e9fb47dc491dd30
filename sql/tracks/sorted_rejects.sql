-- A rejected row, in an order that does not depend on the threads.
SELECT * FROM rejects
ORDER BY ALL
