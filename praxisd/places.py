"""Where one user's files are."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from praxisctl import SOCKET_NAME, home_folder, state_folder
from praxisd.errors import StateError


def config_file(env: Mapping[str, str]) -> str:
    base = env.get("XDG_CONFIG_HOME", "")
    folder = base if base.startswith("/") else home_folder(env) + "/.config"
    return os.path.normpath(folder + "/praxisd/config.toml")


class Places(NamedTuple):
    home: Path
    state: Path
    config: Path

    @classmethod
    def of(cls, env: Mapping[str, str]) -> Self:
        state = Path(state_folder(env)).absolute()
        return cls(Path(home_folder(env)), state, Path(config_file(env)))

    @property
    def socket(self) -> Path:
        return self.state / SOCKET_NAME

    @property
    def daemon_lock(self) -> Path:
        return self.state / "praxisd.lock"

    @property
    def log(self) -> Path:
        return self.state / "praxisd.log"

    def prepare_state(self) -> None:
        """Make the state folder, private to this user."""
        self.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = self.state.stat()
        if status.st_uid != os.geteuid():
            raise StateError(f"{self.state} belongs to another user; set PRAXISD_HOME to your own")
        if status.st_mode & 0o077:
            self.state.chmod(0o700)

    def expand(self, path: str) -> Path:
        """A path from the settings, where `~` is this user's home."""
        return self.home / path[2:] if path == "~" or path.startswith("~/") else self.home / path

    def abbreviate(self, path: Path | str) -> str:
        text, home = str(path), str(self.home)
        return "~" + text[len(home) :] if f"{text}/".startswith(f"{home}/") else text
