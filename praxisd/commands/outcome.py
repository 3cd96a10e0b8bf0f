"""`outcome`."""

from pathlib import Path

from praxisd.commands.call import Call


def take_over(call: Call, root: Path, *, dry_run: bool) -> list[str]:
    """Import vigil-pulse's outcomes during `init`. Returns what to tell the user."""
    return []
