"""What `doctor` says about each host."""

from collections.abc import Mapping

from praxisd.clock import Now
from praxisd.core.checks import Check
from praxisd.core.core import Core


def check_hosts(core: Core, env: Mapping[str, str], now: Now) -> list[Check]:
    return []
