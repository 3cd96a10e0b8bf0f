"""What is asked of systemd and of launchd alike."""

import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

import praxisd
from praxisd.errors import StateError
from praxisd.places import Places

# With -P nothing is imported from the directory it runs in.
DAEMON = (sys.executable, "-P", "-m", "praxisd.daemon")
_SECONDS = 30


def shipped(name: str) -> bytes:
    """A unit file: inside the package in a wheel, and beside it in a checkout."""
    package = Path(praxisd.__file__).parent
    return (package / name if (package / name).exists() else package.parent / name).read_bytes()


class Service(ABC):
    manager: str
    command: tuple[str, ...]

    def __init__(self, places: Places, env: Mapping[str, str]) -> None:
        self.places = places
        self.env = env

    @property
    @abstractmethod
    def paths(self) -> list[Path]: ...

    @abstractmethod
    def contents(self) -> list[bytes]:
        """What each of `paths` should hold."""

    @abstractmethod
    def is_installed(self) -> bool:
        """For this state folder. A daemon with another one is not the service's."""

    @abstractmethod
    def is_available(self) -> bool:
        """Whether the manager answers."""

    @abstractmethod
    def is_enabled(self) -> bool: ...

    @abstractmethod
    def enable(self) -> None:
        """Have it started now and at every login."""

    @abstractmethod
    def disable(self) -> None:
        """Stop it, if it is running, and have it started no more."""

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def reload(self) -> None:
        """Tell the manager that the files have changed."""

    @abstractmethod
    def runs_this_install(self) -> bool: ...

    def _variables(self) -> dict[str, str]:
        """A service gets none of the shell's."""
        return {
            "HOME": str(self.places.home),
            "PRAXISD_HOME": str(self.places.state),
            "XDG_CONFIG_HOME": str(self.places.config.parents[1]),
            **{name: self.env[name] for name in ("PATH", "TZ") if name in self.env},
        }

    def _succeeds(self, *arguments: str) -> bool:
        try:
            self._run(*arguments)
        except StateError:
            return False
        return True

    def _run(self, *arguments: str) -> None:
        command = [*self.command, *arguments]
        try:
            done = subprocess.run(
                command,
                env=self.env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise StateError(f"{command[0]} cannot be run: {error}") from None
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise StateError(f"`{' '.join(command)}` failed: {cause}")
