"""The rule engine that every analysis shares."""

from maritime_sql.mining.pipeline import Mined, mine

__all__ = ["Mined", "mine"]
