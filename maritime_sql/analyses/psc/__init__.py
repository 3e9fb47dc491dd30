"""Port state control: loading, ship profiles, rules, and what to inspect next."""
