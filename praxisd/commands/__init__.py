"""The commands of `praxisctl`, and how their answers look."""
