"""Limits on input, each far above any real file."""

LINE_BYTES = 1_000_000
COLUMNS = 5_000
UNPACK_RATIO = 200
"""Real tables pack to a thirtieth at best."""
ALWAYS_UNPACKED_BYTES = 256_000_000
ARCHIVE_DEPTH = 3
JSON_DOCUMENT_BYTES = 500_000_000
"""For one object, such as a GeoJSON collection. An array of records and JSON Lines have no limit."""
