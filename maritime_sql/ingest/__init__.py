"""Files as users have them, to canonical tables."""
