"""Refreshes state and answers for the commands, the daemon and the Python API."""
