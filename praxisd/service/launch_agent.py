"""The service as a launchd agent. The daemon binds its own socket there."""

import os
import plistlib
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from praxisd.service.manager import DAEMON, Service, shipped

_LABEL = "local.praxisd"


class LaunchAgent(Service):
    manager = "launchd"
    command = ("launchctl",)

    @property
    def paths(self) -> list[Path]:
        return [self.places.home / f"Library/LaunchAgents/{_LABEL}.plist"]

    def contents(self) -> list[bytes]:
        agent = plistlib.loads(shipped(f"launchd/{_LABEL}.plist")) | {
            "ProgramArguments": [*DAEMON, "--service"],
            "EnvironmentVariables": self._variables(),
            "StandardErrorPath": str(self.places.log),
        }
        return [plistlib.dumps(agent)]

    def is_installed(self) -> bool:
        variables = self._installed().get("EnvironmentVariables", {})
        return bool(variables.get("PRAXISD_HOME") == str(self.places.state))

    def runs_this_install(self) -> bool:
        return self._installed().get("ProgramArguments") == [*DAEMON, "--service"]

    def is_available(self) -> bool:
        return self._succeeds("print", self._domain)

    def is_enabled(self) -> bool:
        return self._succeeds("print", f"{self._domain}/{_LABEL}")

    def enable(self) -> None:
        self._run("enable", f"{self._domain}/{_LABEL}")
        self._run("bootstrap", self._domain, str(self.paths[0]))

    def disable(self) -> None:
        self._succeeds("bootout", f"{self._domain}/{_LABEL}")

    def start(self) -> None:
        self._run("kickstart", f"{self._domain}/{_LABEL}")

    def reload(self) -> None:
        """launchd reads the file when it is enabled."""

    @property
    def _domain(self) -> str:
        return f"gui/{os.getuid()}"

    def _installed(self) -> dict[str, Any]:
        try:
            return dict(plistlib.loads(self.paths[0].read_bytes()))
        except (OSError, ValueError, ExpatError):
            return {}
