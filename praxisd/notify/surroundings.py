"""Where a core looks for a desktop."""

from collections.abc import Mapping

from praxisd.core.core import Core


class Surroundings:
    """The daemon's environment, or the caller's. A core that was given neither has no desktop."""

    def __init__(self, core: Core) -> None:
        self.env: Mapping[str, str] = {}
