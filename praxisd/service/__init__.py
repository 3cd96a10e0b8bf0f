"""The user service: its files, and the manager that runs it."""

import sys
from collections.abc import Mapping

from praxisd.places import Places
from praxisd.service.manager import Service
from praxisd.service.user_units import UserUnits


def service_of(places: Places, env: Mapping[str, str]) -> Service:
    if sys.platform == "darwin":
        from praxisd.service.launch_agent import LaunchAgent  # it brings an XML parser

        return LaunchAgent(places, env)
    return UserUnits(places, env)
