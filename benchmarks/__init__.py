"""Side-by-side timings. `python -m benchmarks [SUITE...]` runs them."""
