"""The one runner of named SQL steps."""
