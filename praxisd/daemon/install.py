"""Tells whether this daemon's code is still the code that its callers have."""

import os
import re
from pathlib import Path

import praxisctl
import praxisd


def _identity(path: str | Path) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return (status.st_mtime_ns, status.st_size, status.st_ino)


def _rank(version: str, client: str) -> tuple[list[int], tuple[int, ...]]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)], _identity(client)[:1]


class Install:
    def __init__(self) -> None:
        self._marks = [praxisctl.__file__, praxisd.__file__]
        self._modules = list(map(str, Path(praxisd.__file__).parent.rglob("*.py")))
        self._as_loaded = {path: _identity(path) for path in self._marks + self._modules}

    def was_upgraded(self) -> bool:
        return self._changed(self._marks)

    def is_outdated_by(self, version: str, client: str) -> bool:
        """Whether to make way for the daemon of the client at this path.

        Of two installs the newer serves both, so they never replace each other in turn.
        """
        if self.was_upgraded():
            return True
        own = praxisctl.__file__
        return client != own and _rank(version, client) > _rank(praxisctl.VERSION, own)

    def was_edited(self) -> bool:
        """Looks at every module, for a checkout that is run in place."""
        return self._changed(self._modules)

    def _changed(self, paths: list[str]) -> bool:
        return any(_identity(path) != self._as_loaded[path] for path in paths)
