-- Formulas of the accident analysis.

-- A factor is reported with its first cause, and with up to two more that each give a tenth of it.
CREATE MACRO is_main_cause(cause_rank, cause_share) AS
cause_rank = 1 OR (cause_rank <= 3 AND cause_share >= 0.1);

CREATE MACRO rank_range(low, high) AS low || if(low = high, '', ' to ' || high);

-- What a 95% interval of an odds ratio says about a rule. A rule vanishes if the interval includes the odds
-- ratio that chance gives, and excludes even half of the effect in all accidents, on a logarithmic scale.
CREATE MACRO rule_verdict(low, high, by_chance, overall) AS
CASE
    WHEN low > by_chance THEN 'holds'
    WHEN overall <= by_chance THEN 'unclear'
    WHEN high < by_chance THEN 'reverses'
    WHEN high < sqrt(overall * by_chance) THEN 'vanishes'
    ELSE 'unclear'
END;

-- The odds ratio of a contingency table, or NULL if a whole row or column is empty. If one count is zero,
-- a half is added to each (the correction of Haldane and Anscombe).
CREATE MACRO odds_ratio_of(a, b, c, d) AS
CASE
    WHEN least(a, b, c, d) > 0 THEN a * d / (b * c)
    WHEN least(a + b, c + d, a + c, b + d) > 0 THEN (a + 0.5) * (d + 0.5) / ((b + 0.5) * (c + 0.5))
END;

CREATE MACRO log_odds_variance(a, b, c, d) AS
CASE
    WHEN least(a, b, c, d) > 0 THEN 1 / a + 1 / b + 1 / c + 1 / d
    ELSE 1 / (a + 0.5) + 1 / (b + 0.5) + 1 / (c + 0.5) + 1 / (d + 0.5)
END;

-- Whether two sets of at least three rows are the same but for one row, or for one row in twenty.
CREATE MACRO is_near_copy(rows_a, rows_b, shared) AS
least(rows_a, rows_b) >= 3 AND greatest(rows_a, rows_b) - shared <= greatest(rows_a // 20, 1);
