"""The figures of docs/sizing.md. Each compares two things in one run, since a machine's speed varies."""
