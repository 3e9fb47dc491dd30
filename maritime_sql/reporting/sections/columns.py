"""Columns that several tables of ships have."""

from maritime_sql.reporting.parts import Column
from maritime_sql.units import NAUTICAL_MILE_M

ID = Column("id", "Id", "id")
SHIP = Column("ships", "Ship", "ships")
SHIPS = Column("ships", "Ships", "ships")
START = Column("start_ts", "Start", "time")
END = Column("end_ts", "End", "time")
DURATION = Column("duration_s", "Duration", "duration", brief="{}")
SAILED = Column("distance_m", "Sailed (nmi)", "number", unit=NAUTICAL_MILE_M, brief="{} nmi sailed")
SPEED = Column("mean_speed_kn", "Speed (kn)", "number")
NEAREST_PORT = Column("nearest_port", "Nearest port")
LEAD = Column(
    "is_lead", "Lead", "flag", "yes if nothing ordinary explains it, so that it is worth a closer look."
)
CONTEXT = Column("context", "Ordinary explanation", brief="{}")

OF_ONE_SHIP = {"ships": "[vessel_id]", "duration_s": "epoch(end_ts) - epoch(start_ts)"}
"""What the page adds to the rows of a table with one ship and a span of time."""
