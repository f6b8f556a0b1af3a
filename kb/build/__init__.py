"""The build: all derived data, from the facts. `plan.build` is the way in."""
