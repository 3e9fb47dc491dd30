-- One row: the words in the bitmap of a frequent pair, on average.
SELECT coalesce(avg(words), 1) FROM counted
