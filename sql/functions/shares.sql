-- Shares of counts: exact thresholds and confidence intervals.

-- Whether part / whole is at least numerator / denominator. Cross-multiplying whole numbers is exact.
CREATE MACRO share_at_least(part, whole, numerator, denominator) AS
CAST(part AS decimal(38, 0)) * denominator >= CAST(whole AS decimal(38, 0)) * numerator;

-- The standard deviations on each side of a 95% interval.
CREATE MACRO z_95() AS 1.959963984540054e0;

CREATE MACRO wilson_centre(successes, trials) AS
(successes + square(z_95()) / 2) / (trials + square(z_95()));

CREATE MACRO wilson_margin(successes, trials) AS
z_95() * sqrt(successes * (1 - successes / trials) + square(z_95()) / 4) / (trials + square(z_95()));

-- The ends of Wilson's 95% interval on successes / trials. Both are NULL where there is no trial.
CREATE MACRO wilson_low(successes, trials) AS
CASE
    WHEN successes > 0 THEN wilson_centre(successes, trials) - wilson_margin(successes, trials)
    WHEN trials > 0 THEN 0
END;

CREATE MACRO wilson_high(successes, trials) AS
CASE
    WHEN successes < trials THEN wilson_centre(successes, trials) + wilson_margin(successes, trials)
    WHEN trials > 0 THEN 1
END;
