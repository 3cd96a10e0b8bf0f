"""`project doctor`: what can be seen of whether recovery reaches a host. It runs nothing."""

import json
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import msgspec

from praxisd.project import agents_file, observations
from praxisd.project.errors import ProjectError
from praxisd.project.reader import Reader
from praxisd.project.state import load

Part: TypeAlias = dict[str, object]

_HINT = "`praxisctl doctor` checks the hooks of every host that is set up."
_PLUGINS = ("praxisd@praxisd", "praxis@praxis")
_PLUGIN_HOOKS = (
    "hooks/codex.json",
    "praxisd/hosts/hooks/codex.json",
    "plugins/codex/hooks/hooks.json",
)


class _Switch(msgspec.Struct):
    enabled: bool | None = None
    trusted_hash: str | None = None


class _Hooks(msgspec.Struct):
    state: dict[str, _Switch] = {}


class _CodexSettings(msgspec.Struct):
    plugins: dict[str, _Switch] = {}
    hooks: _Hooks = msgspec.field(default_factory=_Hooks)


def diagnose(
    root: str, host: str, codex_home: Path, plugin_root: Path | None, settings: Path | None
) -> Part:
    if not re.fullmatch("[a-z][a-z0-9_-]*", host):
        raise ProjectError("invalid_request", f"--host takes a name such as codex, not {host!r}")
    return {
        "model_delivery": "unknown",
        "host_invocation": "unknown",
        "activation": _attempt(lambda: _activation(root)),
        "agents_fallback": _attempt(lambda: agents_file.status(root)),
        "observations": _attempt(lambda: _observations(root, host)),
        "adapter": _attempt(lambda: _adapter(root, host, codex_home, plugin_root, settings)),
    }


def _attempt(inspect: Callable[[], Part]) -> Part:
    try:
        return inspect()
    except (ProjectError, OSError, ValueError, msgspec.ValidationError) as error:
        kind = error.code if isinstance(error, ProjectError) else type(error).__name__
        return {"status": "error", "error_type": kind, "message": str(error)}


def _activation(root: str) -> Part:
    state = load(root)
    return {"status": "uninitialized" if not state else "enabled" if state["enabled"] else "paused"}


def _observations(root: str, host: str) -> Part:
    events = observations.events_of(root, host)
    return {
        "status": "observed" if events else "not_observed",
        "events": msgspec.to_builtins(events),
        "meaning": "Only Codex's hooks leave a record. It shows that the hook ran, not that the "
        "model read its output.",
    }


def _adapter(
    root: str, host: str, codex_home: Path, plugin_root: Path | None, settings: Path | None
) -> Part:
    if plugin_root and not plugin_root.is_dir():
        hint = "--plugin-root is not a folder."
        return {"status": "unavailable", "path": str(plugin_root), "hint": hint}
    if host != "codex":
        return {"status": "unsupported", "path": plugin_root and str(plugin_root), "hint": _HINT}
    own_hooks = codex_home / "hooks.json"
    places = [plugin_root / name for name in _PLUGIN_HOOKS] if plugin_root else [own_hooks]
    hooks = next(filter(Path.is_file, places), places[0])
    return {
        "hook_config": _attempt(lambda: _hook_config(hooks)),
        "host_configuration": _attempt(
            lambda: _host_configuration(settings or codex_home / "config.toml", own_hooks)
        ),
        "script_probe": _attempt(lambda: _probe(root)),
    }


def _hook_config(path: Path) -> Part:
    text = json.dumps(json.loads(path.read_bytes())) if path.is_file() else ""
    return {"status": "present" if "praxis" in text else "missing", "path": str(path)}


def _host_configuration(path: Path, own_hooks: Path) -> Part:
    found = path.is_file()
    text = path.read_text(encoding="utf-8-sig") if found else ""
    settings = msgspec.convert(tomllib.loads(text), _CodexSettings)
    ours = tuple(f"{source}:" for source in (*_PLUGINS, own_hooks))
    entries = {key: entry for key, entry in settings.hooks.state.items() if key.startswith(ours)}
    trusted = any(entry.trusted_hash for entry in entries.values())
    plugins = (settings.plugins[name].enabled for name in _PLUGINS if name in settings.plugins)
    return {
        "status": "inspected" if found else "unknown",
        "path": str(path),
        "plugin_enabled": next(plugins, None),
        "trust": "recorded_current_hash_unverified" if trusted else "not_recorded",
        "disabled_entries": sorted(key for key, entry in entries.items() if entry.enabled is False),
        "meaning": "Codex skips a hook that was not reviewed with /hooks, or has changed since.",
    }


def _probe(root: str) -> Part:
    reader = Reader(root)
    state = reader.state()
    reader.sections(state)
    return {
        "status": "ok",
        "returncode": None,
        "context_emitted": state is not None,
        "meaning": "The state was read as a hook reads it, to see whether a hook would speak. "
        "No script was run.",
    }
