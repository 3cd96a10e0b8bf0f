"""The quality of what is written: each entry against its writer's own past."""
