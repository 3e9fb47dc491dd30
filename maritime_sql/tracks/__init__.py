"""Cleaning, ports, trips, resampling and close pairs."""
