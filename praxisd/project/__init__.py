"""A repository's tasks, decisions and verified notes, kept in `.praxis/` in Praxis's format 1."""
