"""What every benchmark needs: an installed product, a throwaway home, and fair timing."""

import os
import statistics
import subprocess
import time
from contextlib import contextmanager
from typing import NamedTuple

from tests.support.journals import Writer
from tests.support.users import REPOSITORY, RealUser

SIZES = {"100 KB": 100_000, "1 MB": 1_000_000, "10 MB": 10_000_000}


class Row(NamedTuple):
    what: str
    value: float
    target: float | None
    unit: str = "× floor"


class Bench:
    """The product, installed from a wheel by uv into a temporary folder."""

    def __init__(self, folder, rounds):
        self.folder, self.rounds = folder, rounds
        self.python = str(folder / "venv/bin/python")
        self.floor = [self.python, "-c", "pass"]
        self._homes = 0
        subprocess.run(["uv", "venv", "-q", folder / "venv"], cwd=folder, check=True)
        install = ["uv", "pip", "install", "-q", "--refresh-package", "praxisd", "-p", self.python]
        subprocess.run([*install, REPOSITORY], cwd=folder, check=True)

    @contextmanager
    def user(self, size=0, seed=0):
        """A user who has run `init`, with a journal of this size and a running daemon."""
        self._homes += 1
        user = RealUser(self.folder / f"home{self._homes}")
        user.program = (str(self.folder / "venv/bin/praxisctl"),)
        try:
            if size:
                Writer(seed).journal(user.home, size)
            user.ok("init", "--host", "claude")
            user.ok("pulse")
            yield user
        finally:
            user.ok("stop")

    def run_floor(self, user):
        subprocess.run(self.floor, env=user.env, capture_output=True, check=True)

    def against_floor(self, user, *argv, stdin=b"", env=None, rounds=None):
        """The ratio of the medians of whole processes, run in turn."""
        source = user.write("stdin", stdin)
        environment = user.env | (env or {})
        commands = [self.floor, [*user.program, *map(str, argv)]]
        times = [[], []]
        os.chdir(user.home)
        for _ in range(5 + (rounds or self.rounds)):
            for command, taken in zip(commands, times, strict=True):
                taken.append(_spawn(command, environment, source))
        floor, ours = (statistics.median(taken[5:]) for taken in times)
        return ours / floor


def seconds(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def _spawn(command, env, stdin):
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, str(stdin), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    began = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, env, file_actions=streams), 0)
    assert status == 0, command
    return time.perf_counter() - began
