"""The sample files that ship with the package; `fixtures/README.md` gives their origin."""

from pathlib import Path

import maritime_sql_fixtures

_FOLDER = Path(maritime_sql_fixtures.__file__).parent

NEW_YORK_AIS = _FOLDER / "nyharbor_week.parquet"
SYNTHETIC_INSPECTIONS = _FOLDER / "psc_synthetic.csv"
SYNTHETIC_ACCIDENTS = _FOLDER / "accidents_synthetic.csv"
