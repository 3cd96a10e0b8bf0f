"""`service`."""

from praxisd.commands.call import Call


def offer(call: Call) -> list[str]:
    """What `init` says about the service."""
    return []
