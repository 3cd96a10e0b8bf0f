"""Merging our hooks into a host's JSON settings, keeping all that is not ours."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

from praxisd.errors import SettingsError
from praxisd.hosts.host import Host

# A whole command line, so that one which a user has combined with their own work is left alone.
_LINE = r"""(?:[^\s;&|]*/|['"].*/)?{}['"]? (?:pulse|checkpoint|review)\b[^;&|]*(?:\|\| true)?"""
OURS = re.compile(_LINE.format("praxisctl"))
PRAXIS_ECHO = re.compile(_LINE.format("praxis-echo"))
_GLOB = re.compile(r"[\\*?\[\]]")
_TIMEOUT_SECONDS = 5


class HookFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
            self._before = json.loads(self._text.strip() or "{}")
            self.settings: dict[str, Any] = json.loads(self._text.strip() or "{}")
        except ValueError as error:
            raise SettingsError(
                f"{path} is not valid JSON ({error}); fix it and try again"
            ) from None
        events = self.settings.get("hooks", {}) if isinstance(self.settings, dict) else None
        if not isinstance(events, dict) or not all(isinstance(g, list) for g in events.values()):
            raise SettingsError(f'{path} must be an object whose "hooks" lists groups by event')

    @property
    def changed(self) -> bool:
        return bool(self.settings != self._before)

    def has(self, command: re.Pattern[str]) -> bool:
        groups = (group for event in self.settings.get("hooks", {}).values() for group in event)
        return any(_runs(handler, command) for group in groups for handler in _handlers(group))

    def remove(self, command: re.Pattern[str], *, tidy: bool = True) -> None:
        """Take out the matching handlers, and with `tidy` whatever that leaves empty."""
        events = self.settings.get("hooks", {})
        for event, groups in list(events.items()):
            for group in list(groups):
                handlers = _handlers(group)
                kept = [handler for handler in handlers if not _runs(handler, command)]
                if kept != handlers:
                    group["hooks"] = kept
                    if not kept:
                        groups[:] = [other for other in groups if other is not group]
                    if tidy and not groups:
                        del events[event]
                    if tidy and not events:
                        del self.settings["hooks"]

    def install(self, host: Host, program: str, documents: list[str]) -> None:
        events = self.settings.setdefault("hooks", {})
        wanted = _groups(host, program, documents)
        for event in dict.fromkeys([*wanted, *events]):
            groups = events.get(event, [])
            ours = [group for group in groups if any(_runs(h, OURS) for h in _handlers(group))]
            if ours != wanted.get(event, []):
                break
        else:
            return
        self.remove(OURS, tidy=False)
        for event, groups in wanted.items():
            events.setdefault(event, []).extend(groups)
        for event in [event for event in wanted if not events[event]]:
            del events[event]

    def encoded(self) -> bytes:
        """In the file's own indentation and line ends."""
        indent = re.search(r"^[ \t]+", self._text, re.MULTILINE)
        text = json.dumps(self.settings, indent=indent[0] if indent else 2, ensure_ascii=False)
        line_end = "\r\n" if "\r\n" in self._text else "\n"
        return (text + "\n").replace("\n", line_end).encode(errors="backslashreplace")


def _groups(host: Host, program: str, documents: list[str]) -> dict[str, list[object]]:
    groups: dict[str, list[object]] = {}
    for event, command, moment in host.wiring:
        # With `|| true` the session goes on even after the package is removed.
        line = f"{shlex.quote(program)} {command} --hook {host.name} || true"
        handler = {"type": "command", "command": line, "timeout": _TIMEOUT_SECONDS}
        if moment != "write":
            groups[event] = [{"hooks": [handler]}]
            continue
        # The host tests `if` before it starts a process. "//" is its root of the file system.
        paths = [_GLOB.sub(r"\\\g<0>", path) for path in documents]
        filtered = [handler | {"if": f"{tool}(/{p})"} for p in paths for tool in host.write_tools]
        groups[event] = (
            [{"matcher": "|".join(host.write_tools), "hooks": filtered}] if paths else []
        )
    return groups


def _handlers(group: object) -> list[Any]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return handlers if isinstance(handlers, list) else []


def _runs(handler: object, command: re.Pattern[str]) -> bool:
    line = handler.get("command") if isinstance(handler, dict) else None
    return isinstance(line, str) and bool(command.fullmatch(line))
