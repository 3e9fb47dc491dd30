-- Formulas of port state control.
-- noqa: disable=CP05

-- The entry of `meanings` for a text that is among `spellings`, or else NULL.
CREATE MACRO meaning_of(written, spellings, meanings) AS meanings[list_position(spellings, written)];

-- A band's bounds are read from its label, which may be the input's own: `5 to <10`, `YEAR[5~15)`, `5-9`,
-- `TON<2000`, `30+` or `1990s`.
CREATE MACRO band_numbers(label) AS
try_cast(regexp_extract_all(replace(label, ',', ''), '\d+(?:\.\d+)?') AS DOUBLE[]);

CREATE MACRO is_lowest_band(label) AS regexp_matches(lower(label), '^\D*(<|≤|under|below|less|up to)');

-- The least value in a band.
CREATE MACRO band_start(label) AS CASE WHEN is_lowest_band(label) THEN 0 ELSE band_numbers(label)[1] END;

-- The first value above a band.
CREATE MACRO band_end(label) AS coalesce(
    band_numbers(label)[CASE WHEN is_lowest_band(label) THEN 1 ELSE 2 END]
    + CAST(NOT regexp_matches(lower(label), '<[^=]|\)|under|below|less') AS INTEGER),
    'infinity'
);

-- Whether an item is a code or a category, and not an attribute or detention.
CREATE MACRO is_deficiency(item) AS regexp_full_match(item, '\d+');

-- Items, and then the names that a map has for them, so that cutting the text short hides no item.
CREATE MACRO items_in_words(items, known) AS concat_ws(
    ' ',
    array_to_string(items, ' + '),
    printf(
        CASE WHEN len(items) > 1 THEN '(%s)' ELSE '%s' END,
        nullif(array_to_string(list_transform(items, lambda item: known[item]), '; '), '')
    )
);

-- The share of all deficiencies at which an item is in `wanted` inspections, where `counts` of them have
-- `sizes` deficiencies. Eight steps of Newton's method find it, coming from below.
CREATE MACRO newton_step(share, wanted, sizes, counts) AS
share + (wanted - list_dot_product(counts, list_transform(sizes, lambda n: 1 - pow(1 - share, n))))
/ list_dot_product(counts, list_transform(sizes, lambda n: n * pow(1 - share, n - 1)));

CREATE MACRO share_giving(wanted, sizes, counts) AS
list_reduce(  -- noqa: PRS
    list_resize([0e0], 9), lambda share, unused: least(newton_step(share, wanted, sizes, counts), 0.999999)
);

-- A term of the log-likelihood ratio (G) statistic.
CREATE MACRO g_term(observed, expected) AS
CASE WHEN observed > 0 AND expected > 0 THEN 2 * observed * ln(observed / expected) ELSE 0 END;

-- The chance that a chi-square variable exceeds the statistic, to 12 decimals, by the series of the
-- incomplete gamma function.
CREATE MACRO chi_square_tail(statistic, degrees) AS CASE
    WHEN statistic <= 0 THEN 1
    WHEN statistic > 3 * degrees + 100 THEN 0
    ELSE abs(round(1 - list_sum(list_transform(
        range(CAST(statistic AS BIGINT) + 40),
        lambda i: exp((degrees / 2 + i) * ln(statistic / 2) - statistic / 2 - lgamma(degrees / 2 + i + 1))
    )), 12))
END;
