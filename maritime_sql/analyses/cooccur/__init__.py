"""Ships that keep appearing together."""

from maritime_sql.analyses.cooccur.analysis import cooccur

__all__ = ["cooccur"]
