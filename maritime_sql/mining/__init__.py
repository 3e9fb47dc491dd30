"""The rule engine that every analysis shares."""
