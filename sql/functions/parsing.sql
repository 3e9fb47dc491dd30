-- Values as people spell them. Each `parse_` macro takes text, and gives NULL for what it cannot read.
--
-- The usual spelling is tried first, so that the others cost nothing in a clean file. The slow readings stand
-- inside a CASE, because the optimiser would otherwise work out their common parts for every row.
-- `list_transform([x], lambda name: ...)[1]` gives a value a name, so that it is worked out only once.
--
-- The linter takes the parameters of a macro for the names of types.
-- noqa: disable=CP05

-- Text ------------------------------------------------------------------------------------------------------

-- Spaces of every kind, line ends, the zero-width space and the byte order mark.
CREATE MACRO blank_characters() AS
concat(' ', chr(9), chr(10), chr(13), chr(160), chr(8239), chr(8203), chr(65279));

-- Trimming decodes every character, so it is skipped where both ends are printable ASCII.
CREATE MACRO without_blanks(written) AS
CASE
    WHEN written >= '!' AND written < '~' AND right(written, 1) BETWEEN '!' AND '~' THEN written
    ELSE trim(written, blank_characters())
END;

-- A long IN list would become a join, which runs even for a column that nobody reads.
CREATE MACRO is_missing_word(word) AS
list_contains(['', 'null', 'none', 'nan', 'n/a', '#n/a', 'na', '<na>', 'nat', '\n', '-'], lower(word));

-- Text with its accents composed, and with plain spaces for those that do not break.
CREATE MACRO normal_text(written) AS nfc_normalize(replace(written, chr(160), ' '));

-- Trimmed, normal text. Words for a missing value, such as NULL and None, are NULL.
CREATE MACRO parse_text(written) AS
CASE WHEN NOT is_missing_word(without_blanks(written)) THEN normal_text(without_blanks(written)) END;

-- NA is Namibia.
CREATE MACRO parse_country_code(written) AS
CASE WHEN without_blanks(written) = 'NA' THEN 'NA' ELSE parse_text(written) END;

-- Yes or no in the usual words. Databases such as Access write yes as -1.
CREATE MACRO parse_boolean(written) AS
CASE
    WHEN list_contains(
        ['1', '-1', '1.0', '-1.0', 'true', 't', 'yes', 'y', 'x', 'ja', 'oui', 'si', 'wahr', 'vrai', '是'],
        lower(without_blanks(written))
    ) THEN TRUE
    WHEN list_contains(
        ['0', '0.0', 'false', 'f', 'no', 'n', 'nein', 'nej', 'nei', 'non', 'falsch', 'faux', '否'],
        lower(without_blanks(written))
    ) THEN FALSE
END;

-- Numbers ---------------------------------------------------------------------------------------------------

-- Full-width digits, as Chinese and Japanese keyboards type them, a decimal comma and a long minus, in ASCII.
CREATE MACRO ascii_number(written) AS translate(written, '０１２３４５６７８９,．−－', '0123456789..--');

-- NaN and infinity pass, for a caller that checks the range anyway. A comma is a decimal comma.
CREATE MACRO parse_double(written) AS
coalesce(
    try_cast(written AS DOUBLE),
    CASE WHEN written IS NOT NULL THEN try_cast(ascii_number(trim(written, blank_characters())) AS DOUBLE) END
);

CREATE MACRO finite(number) AS CASE WHEN isfinite(number) THEN number END;

CREATE MACRO parse_number(written) AS finite(parse_double(written));

-- A quantity such as a tonnage, rounded. `34,492`, `34.492` and `34 492` are all thousands.
CREATE MACRO parse_whole_number(written) AS
CASE
    WHEN regexp_full_match(without_blanks(written), '-?[1-9]\d{0,2}([,.''\x{2019}\pZ]\d{3})+([.,]\d\d?)?')
        THEN try_cast(
            replace(regexp_replace(without_blanks(written), '[,.''\x{2019}\pZ](\d{3})', '\1', 'g'), ',', '.')
            AS BIGINT
        )
    ELSE try_cast(round(parse_number(written)) AS BIGINT)
END;

-- A number that a unit may follow, as in `12.3 kn`. Unreadable text gives NaN, so that it can be counted.
CREATE MACRO parse_measure(written) AS
coalesce(
    try_cast(written AS DOUBLE),
    CASE
        WHEN written IS NULL OR is_missing_word(trim(written)) THEN NULL
        ELSE coalesce(parse_double(regexp_replace(written, '[\pL°/\s]+\.?$', '')), CAST('nan' AS DOUBLE))
    END
);

-- Ids -------------------------------------------------------------------------------------------------------

-- `219000001.0` is `219000001`, and `007` keeps its zeros. Most ids start with a digit and need nothing done.
CREATE MACRO parse_id(written) AS
CASE
    WHEN
        written >= '0' AND written < ':' AND NOT contains(written, '.') AND NOT contains(written, ',')
        AND right(written, 1) BETWEEN '!' AND '~'
        THEN written
    ELSE regexp_replace(
        CASE
            WHEN regexp_full_match(written, '[０-９]+') THEN ascii_number(written)
            ELSE parse_text(written)
        END,
        '^(?:(\d+)[.,]0+|="(.*)"|''(\d+))$',
        '\1\2\3'
    )
END;

-- Whether an id marks a spreadsheet's row of totals, which would pass for a record.
CREATE MACRO is_total_row(written) AS regexp_full_match(written, '(?i)\s*(grand |sub)?totals?:?\s*');

-- The last of an IMO number's seven digits is that of the sum of the others, weighted from 7 down to 2.
-- A quotient can stand for its last digit, since the digits before it add only multiples of ten.
CREATE MACRO has_imo_check_digit(imo) AS
(
    7 * (imo // 1000000) + 6 * (imo // 100000) + 5 * (imo // 10000) + 4 * (imo // 1000) + 3 * (imo // 100)
    + 2 * (imo // 10)
) % 10 = imo % 10;

CREATE MACRO is_valid_imo(digits) AS
CASE
    WHEN digits IS NOT NULL
        THEN strlen(digits) = 7 AND coalesce(has_imo_check_digit(try_cast(digits AS INTEGER)), FALSE)
END;

-- Places ----------------------------------------------------------------------------------------------------

-- Degrees, minutes and seconds that are written without marks, as in `6023N` and `0051900E`, with spaces put
-- in.
CREATE MACRO spaced_angle(written) AS
regexp_replace(
    regexp_replace(written, '^(\d\d)([0-5]\d(?:\.\d+)?)([0-5]\d)?([NS])$', '\1 \2 \3\4'),
    '^(\d{3})([0-5]\d(?:\.\d+)?)([0-5]\d)?([EW])$', '\1 \2 \3\4'
);

-- Decimal degrees, also from `74.5 W`, `W 74 30.25`, `07430W` and `74°30'15"W`.
CREATE MACRO parse_degrees(written) AS
coalesce(
    try_cast(written AS DOUBLE),
    CASE
        WHEN written IS NOT NULL THEN list_transform(
            [
                regexp_extract(
                    spaced_angle(upper(ascii_number(trim(written, blank_characters())))),
                    '^([-+NSEW]?) ?([\d.]+)(?:[°º˚:D -] ?([0-5]?\d(?:\.\d+)?)'
                    || '(?:[''′’:M -] ?([0-5]?\d(?:\.\d+)?))?)?'
                    || '[°º˚''′’"″”]* ?([-NSEW]?)$',
                    ['sign', 'degrees', 'minutes', 'seconds', 'side']
                )
            ],
            lambda angle:
            CASE WHEN regexp_matches(angle['sign'] || angle['side'], '[-SW]') THEN -1 ELSE 1 END * (
                try_cast(angle['degrees'] AS DOUBLE)
                + CAST('0' || angle['minutes'] AS DOUBLE) / 60
                + CAST('0' || angle['seconds'] AS DOUBLE) / 3600
            )
        )[1]
    END
);

-- Degrees with minutes and seconds from other columns. The text tells `-0` from `0`.
CREATE MACRO with_minutes(degrees_text, minutes, seconds) AS
parse_degrees(degrees_text)
+ CASE WHEN regexp_matches(degrees_text, '[-−SW]') THEN -1 ELSE 1 END
* (abs(minutes) / 60 + abs(coalesce(seconds, 0)) / 3600);

-- Degrees from the form of GPS sentences, in which 5919.5 is 59 degrees and 19.5 minutes.
CREATE MACRO from_packed_minutes(packed) AS trunc(packed / 100) + (packed - 100 * trunc(packed / 100)) / 60;

-- Degrees with the sign of a hemisphere, which is written as N, S, E, W or in full.
CREATE MACRO in_hemisphere(angle_deg, side) AS
CASE WHEN regexp_matches(side, '(?i)^\s*[SW]') THEN -abs(angle_deg) ELSE angle_deg END;

-- The first (longitude) or second (latitude) number of a point in well-known text or GeoJSON.
CREATE MACRO parse_point(written, axis) AS
try_cast(
    regexp_extract(
        written,
        '(?i)(?:^\s*(?:SRID=\d+;)?POINT ?Z? ?\(|"coordinates"\s*:\s*\[)\s*([^\s,]+)[\s,]+([^\s,)\]]+)',
        axis
    ) AS DOUBLE
);

-- The first (latitude) or second (longitude) half of `60°23'N 5°19'E`, `6023N 00519E` or `60.38, 5.32`.
CREATE MACRO place_half(written, half) AS
CASE
    WHEN regexp_matches(written, '\d.*[NS].*\d') THEN regexp_extract(written, '^(.*?[NS])[\s,;/]*(.*)$', half)
    ELSE regexp_extract(written, '^[\s(\[]*(-?[\d.]+)[\s,;/]+(-?[\d.]+)', half)
END;

-- Times -----------------------------------------------------------------------------------------------------

-- A zone at the end of a time. Its groups are what comes before the zone, its sign, its hours and its
-- minutes.
CREATE MACRO zone_pattern() AS
'(:\d\d(?:[.,]\d+)?(?: ?[AP]M)?|T\d{6}) ?(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?(?: UTC)?)$';

CREATE MACRO zone_offset(written) AS
to_minutes(
    CAST(regexp_extract(written, zone_pattern(), 2) || '1' AS INTEGER) * (
        60 * CAST('0' || regexp_extract(written, zone_pattern(), 3) AS INTEGER)
        + CAST('0' || regexp_extract(written, zone_pattern(), 4) AS INTEGER)
    )
);

-- `strptime` takes `24` for the year 24.
CREATE MACRO in_recent_centuries(moment) AS
nullif(greatest(moment, TIMESTAMP '1800-01-01'), TIMESTAMP '1800-01-01');

CREATE MACRO parse_time_as(written, format) AS
in_recent_centuries(CAST(try_strptime(written, format) AS TIMESTAMP));

-- A date in dashes, dots or words. `day_order` is 'day first', 'month first' or NULL, which leaves 01-02-2024
-- unread.
CREATE MACRO parse_date(written, day_order) AS
CASE
    WHEN regexp_matches(written, '^\d{4}[-.]')
        THEN try_strptime(written, ['%Y-%m-%d', '%Y.%m.%d', '%Y-%b-%d'])
    WHEN regexp_full_match(written, '\d{8}') THEN try_strptime(written, '%Y%m%d')
    WHEN regexp_matches(written, '^\d\d?-\d')
        THEN CASE day_order
            WHEN 'day first' THEN try_strptime(written, ['%d-%m-%y', '%d-%m-%Y'])
            WHEN 'month first' THEN try_strptime(written, ['%m-%d-%y', '%m-%d-%Y'])
        END
    WHEN strlen(written) > 5 THEN try_strptime(
        regexp_replace(written, '^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]* ', ''),
        ['%d.%m.%y', '%d.%m.%Y', '%d-%b-%y', '%d-%b-%Y', '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y']
    )
END;

-- The time since midnight.
CREATE MACRO parse_clock(written) AS
CAST(
    try_strptime(
        regexp_replace(written, ' ?([AP]M)$', ' \1'),
        [
            '%H:%M:%S', '%H:%M', '%H:%M:%S.%n', '%I:%M:%S %p', '%I:%M %p', '%I:%M:%S.%n %p',
            '%H.%M.%S', '%H.%M', '%H%M%S', '%H%M%S.%n'
        ]
    ) AS TIMESTAMP
) - TIMESTAMP '1900-01-01';

-- A time in capitals with no zone, with dashes in its date, and with one space between its parts.
CREATE MACRO plain_time_text(written) AS
regexp_replace(
    regexp_replace(
        regexp_replace(
            replace(regexp_replace(written, zone_pattern(), '\1'), '/', '-'), '(\d)[T_](\d)', '\1 \2'
        ),
        '(:\d\d),(\d)', '\1.\2'
    ),
    '[,\s\pZ]+', ' ', 'g'
);

-- `FRI MAR 1 10:00:00 2024`, as C writes a time, with its year moved before the time of day.
CREATE MACRO with_year_first(written) AS
regexp_replace(written, '^(.*) (\d\d?:\d\d[\d:.]*) (\d{4})$', '\1 \3 \2');

-- The slow reading of every known spelling. A time that names no zone is taken as it stands.
CREATE MACRO parse_spelt_time(written, day_order) AS
list_transform(
    [regexp_replace(upper(trim(written, blank_characters())), '^(\d{4}-\d\d-\d\d)(Z|[+-]\d\d:\d\d)$', '\1')],
    lambda capitals: list_transform(
        [
            regexp_extract(
                with_year_first(plain_time_text(capitals)),
                '^(.*?)(?: (\d\d?[:.]\d\d[\d:.]*(?: ?[AP]M)?|\d{6}(?:\.\d+)?))?$',
                ['date', 'clock']
            )
        ],
        lambda halves:
        in_recent_centuries(parse_date(halves['date'], day_order))
        + CASE WHEN halves['clock'] = '' THEN to_seconds(0) ELSE parse_clock(halves['clock']) END
    )[1] - zone_offset(capitals)
)[1];

-- Seconds to nanoseconds since 1970, told apart by size; digits such as 20240131235959; or a spreadsheet's
-- days, which are counted from the end of 1899.
CREATE MACRO counted_time(number) AS
CASE
    WHEN number BETWEEN 1e8 AND 1e10 THEN make_timestamp(CAST(number * 1e6 AS BIGINT))
    WHEN number BETWEEN 19e10 AND 21e10
        THEN try_strptime(CAST(CAST(number AS BIGINT) AS VARCHAR), '%Y%m%d%H%M')
    WHEN number BETWEEN 1e11 AND 1e13 THEN make_timestamp(CAST(number * 1e3 AS BIGINT))
    WHEN number BETWEEN 19e12 AND 21e12
        THEN try_strptime(CAST(CAST(number AS BIGINT) AS VARCHAR), '%Y%m%d%H%M%S')
    WHEN number BETWEEN 1e14 AND 1e16 THEN make_timestamp(CAST(number AS BIGINT))
    WHEN number BETWEEN 1e17 AND 9e18 THEN make_timestamp(CAST(round(number / 1e3) AS BIGINT))
    WHEN number BETWEEN 19e6 AND 21e6 THEN try_strptime(CAST(CAST(number AS BIGINT) AS VARCHAR), '%Y%m%d')
    WHEN number BETWEEN 25569 AND 55000
        THEN make_timestamp(CAST(round((number - 25569) * 86400) AS BIGINT) * 1000000)
END;

-- Seconds since the start of a recording or a simulation, which are put in 1970.
CREATE MACRO elapsed_time(seconds) AS
CASE WHEN abs(seconds) < 1e10 THEN make_timestamp(CAST(seconds * 1e6 AS BIGINT)) END;

CREATE MACRO parse_time(written, day_order) AS
CASE
    WHEN written IS NOT NULL THEN coalesce(
        list_transform([parse_double(written)], lambda amount: counted_time(amount))[1],
        parse_spelt_time(written, day_order)
    )
END;

-- Whether a time is in UTC once it is parsed, because it names its zone or is a count since 1970.
CREATE MACRO is_zoned_time(written) AS
regexp_matches(upper(trim(written, blank_characters())), zone_pattern())
OR regexp_matches(written, '^\s*(\d{9,10}|\d{13}|\d{16}|\d{19}|\d\.\d+[eE]\+?(0?9|12|15|18))([.,]\d+)?\s*$');

-- `zone` is a name such as Europe/Oslo, or an offset such as +05:30.
CREATE MACRO local_to_utc(moment, zone) AS
CASE
    WHEN zone[1] IN ('+', '-') THEN moment - zone_offset(':00' || zone)
    ELSE CAST(timezone(zone, moment) AS TIMESTAMP)
END;

-- A date from a column of its own, without the midnight that a spreadsheet adds to it.
CREATE MACRO date_part_text(written) AS
CASE
    WHEN regexp_full_match(written, '\d{5}(\.0+)?')
        THEN strftime(counted_time(CAST(written AS DOUBLE)), '%Y-%m-%d')
    ELSE regexp_replace(trim(written), '([ T]0?0:00(:00(\.0+)?)?(Z|\+00(:00)?)?| 12:00:00 AM|\.0)$', '')
END;

-- A time of day from a column of its own, without the date that a spreadsheet puts before it.
CREATE MACRO clock_part_text(written) AS
regexp_replace(trim(written), '^(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})[ T]', '');

-- Seconds since midnight as a time of day.
CREATE MACRO seconds_clock_text(seconds) AS
CASE WHEN seconds >= 0 AND seconds < 86400 THEN CAST(TIME '00:00' + to_seconds(seconds) AS VARCHAR) END;

-- Rows of text files ----------------------------------------------------------------------------------------

-- Whether a row is empty, or is the header again, as where files were joined. Most rows show by their first
-- value that they are neither. `header` is the first names, each followed by the delimiter.
CREATE MACRO is_filler_row(first_value, row_text, header, delimiter) AS
CASE
    WHEN first_value >= '!' AND first_value < '~' AND NOT starts_with(header, first_value) THEN FALSE
    ELSE
        trim(row_text, delimiter || ' ') = ''
        OR (header != '' AND starts_with(ltrim(row_text, chr(65279)) || delimiter, header))
END;
