"""Asks Codex whether it trusts our hooks. Only the user grants that trust."""

import json
import subprocess
import threading
from collections.abc import Mapping

from msgspec import Struct, convert

from praxisctl import VERSION, home_folder
from praxisd.errors import PraxisError
from praxisd.hosts.codex import CODEX
from praxisd.hosts.install import host_program

_PATIENCE_SECONDS = 20
_QUIET = ("-c", "analytics.enabled=false", "-c", "check_for_update_on_startup=false")


class CodexHook(Struct, rename="camel"):
    event_name: str
    trust_status: str
    command: str | None = None
    enabled: bool = True

    @property
    def runs(self) -> bool:
        return self.enabled and self.trust_status in ("trusted", "managed")


class _Folder(Struct):
    hooks: list[CodexHook]


class _Listing(Struct):
    data: list[_Folder]


def our_hooks(env: Mapping[str, str]) -> list[CodexHook]:
    """From `init` and from the plugin. Only Codex can tell whether a stored hash still holds."""
    try:
        hooks = convert(list_hooks(env), _Listing).data[0].hooks
    except (OSError, ValueError, LookupError) as error:
        raise PraxisError(f"`codex app-server` did not list its hooks ({error})") from None
    return [hook for hook in hooks if "praxisctl" in (hook.command or "")]


def was_ever_given(env: Mapping[str, str]) -> bool:
    """To any hook of the file that ours are in. This much can be told without Codex."""
    return _config_mentions(env, f"/{CODEX.hooks_file}:")


def has_plugin(env: Mapping[str, str]) -> bool:
    return _config_mentions(env, "praxisd@")


def _config_mentions(env: Mapping[str, str], text: str) -> bool:
    config = CODEX.settings_folder(env) / "config.toml"
    return config.is_file() and text.encode() in config.read_bytes()


def list_hooks(env: Mapping[str, str]) -> object:
    if not (program := host_program(CODEX, env)):
        raise PraxisError("`codex` is not on PATH, so it cannot be asked")
    client = {"clientInfo": {"name": "praxisctl", "version": VERSION}}
    messages = (
        {"id": 1, "method": "initialize", "params": client},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [home_folder(env)]}},
    )
    pipe, command = subprocess.PIPE, [program, *_QUIET, "app-server"]
    with subprocess.Popen(
        command, env=env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
    ) as server:
        assert server.stdin and server.stdout
        limit = threading.Timer(_PATIENCE_SECONDS, server.terminate)
        limit.start()
        try:
            server.stdin.write("".join(json.dumps(m) + "\n" for m in messages).encode())
            server.stdin.flush()
            for reply in map(json.loads, server.stdout):
                if reply.get("id") == 2:
                    return reply["result"]
            raise ValueError("it ended without an answer")
        finally:
            limit.cancel()
            server.terminate()
