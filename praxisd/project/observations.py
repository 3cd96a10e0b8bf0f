"""`hook-observations.json`: when a hook last ran in this project, and how that went."""

import json
import os
from typing import Literal, TypeAlias

import msgspec

from praxisd.clock import stamp_at
from praxisd.project.errors import ProjectError
from praxisd.project.folder import PRAXIS, Folder, has_praxis, opened
from praxisd.project.lock import HOOK, write_lock
from praxisd.project.state import serialised

NAME = "hook-observations.json"
Status: TypeAlias = Literal[
    "started", "context_emitted", "paused", "recovery_failed", "no_context", "output_failed"
]


class Observation(msgspec.Struct, forbid_unknown_fields=True):
    event: str
    source: str | None
    status: Status
    timestamp: str
    project_root: str
    adapter_root: str


class _File(msgspec.Struct):
    format_version: Literal[1]
    hosts: dict[str, dict[str, Observation]]


def events_of(root: str, host: str) -> dict[str, Observation]:
    if not has_praxis(root):
        return {}
    with opened(root, PRAXIS) as folder:
        return _read(folder).hosts.get(host, {})


def record(
    root: str, host: str, event: str, source: str | None, status: Status, time: float
) -> None:
    package = os.path.dirname(os.path.dirname(__file__))
    observation = Observation(event, source, status, stamp_at(time), root, package)
    with opened(root, PRAXIS) as folder, write_lock(folder, HOOK):
        stored = _read(folder)
        stored.hosts.setdefault(host, {})[event] = observation
        data = serialised(msgspec.to_builtins(stored))
        folder.replace(NAME, data, "unsafe_state_path", durable=False)


def _read(folder: Folder) -> _File:
    data = folder.read(NAME, "unsafe_state_path")
    try:
        stored = _File(1, {}) if data is None else msgspec.convert(json.loads(data), _File)
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise ProjectError("invalid_state", f"{NAME} is not valid: {error}") from None
    if any(name != seen.event for events in stored.hosts.values() for name, seen in events.items()):
        raise ProjectError("invalid_state", f"a record in {NAME} is filed under another event")
    return stored
