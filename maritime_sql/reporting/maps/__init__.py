"""Mercator maps with land, ports, a graticule and a scale."""
