"""The service as two units of `systemd --user`."""

import os
import re
from pathlib import Path

from praxisd.errors import StateError
from praxisd.service.manager import DAEMON, Service, shipped

_UNITS = ("praxisd.socket", "praxisd.service")
_LONGEST_SOCKET_PATH = 107


class UserUnits(Service):
    manager = "systemd"
    command = ("systemctl", "--user")

    @property
    def paths(self) -> list[Path]:
        return [self.places.config.parents[1] / "systemd/user" / unit for unit in _UNITS]

    def contents(self) -> list[bytes]:
        socket = str(self.places.socket)
        if len(os.fsencode(socket)) > _LONGEST_SOCKET_PATH or not socket.isprintable():
            raise StateError(
                f"systemd cannot listen at {socket}; set PRAXISD_HOME to a shorter, plain path"
            )
        variables = (_quoted(f"{name}={value}") for name, value in self._variables().items())
        lines = [self._listening(), self._starting(), "Environment=" + " ".join(variables)]
        by_key = {line.partition("=")[0]: line for line in lines}
        return [
            os.fsencode("".join(by_key.get(line.partition("=")[0], line) + "\n" for line in unit))
            for unit in (shipped(f"systemd/{name}").decode().splitlines() for name in _UNITS)
        ]

    def is_installed(self) -> bool:
        return self._holds(self.paths[0], self._listening())

    def runs_this_install(self) -> bool:
        return self._holds(self.paths[1], self._starting())

    def is_available(self) -> bool:
        return self._succeeds("show", "--property=Version")

    def is_enabled(self) -> bool:
        return all(self._succeeds("is-enabled", unit) for unit in _UNITS)

    def enable(self) -> None:
        self.reload()
        # By path, for a manager that looks in another folder than the shell's XDG_CONFIG_HOME.
        self._run("enable", *map(str, self.paths))
        self.start()

    def disable(self) -> None:
        self._succeeds("stop", *_UNITS)
        self._succeeds("disable", *_UNITS)

    def start(self) -> None:
        self._succeeds("reset-failed", *_UNITS)
        # A restart, as the socket's file may have been deleted under a unit that is active.
        self._run("restart", *_UNITS)

    def reload(self) -> None:
        self._succeeds("daemon-reload")

    def _listening(self) -> str:
        return "ListenStream=" + str(self.places.socket).replace("%", "%%")

    def _starting(self) -> str:
        # Through env, since systemd refuses a program whose path has a quotation mark in it.
        python, *arguments = DAEMON
        return f"ExecStart=/usr/bin/env {_quoted(python).replace('$', '$$')} " + " ".join(
            [*arguments, "--service"]
        )

    def _holds(self, path: Path, line: str) -> bool:
        return os.path.isfile(path) and os.fsencode(line) in path.read_bytes().splitlines()


def _quoted(word: str) -> str:
    escaped = re.sub(r'["\\\x00-\x1f]', lambda found: f"\\x{ord(found[0]):02x}", word)
    return '"' + escaped.replace("%", "%%") + '"'
