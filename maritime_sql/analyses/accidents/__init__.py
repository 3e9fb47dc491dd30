"""Multilevel rules on accidents: cross-level coding, an immune genetic algorithm and exact search."""

from maritime_sql.analyses.accidents.analysis import accidents

__all__ = ["accidents"]
