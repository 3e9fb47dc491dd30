"""The commands that look after a store: `refresh` and `cache`."""
