-- One row a reject of any load; loading a file again adds none.
SELECT * FROM earlier_rejects
UNION
SELECT * FROM psc_rejects
