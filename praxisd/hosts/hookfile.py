"""Merging our hooks into a host's JSON settings, keeping all that is not ours."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from praxisd.errors import SettingsError
from praxisd.hosts.changes import FileChange
from praxisd.hosts.host import Host
from praxisd.hosts.jsontext import JsonText

# Whole command lines as an installer writes them, so that a user's own are left alone.
_CALL = r"""(?:[^\s;&|]*/|['"].*/)?{}['"]? (?:pulse|checkpoint|review)"""
OURS = re.compile(_CALL.format("praxisctl") + r" --hook \w+(?: --with-rules)?(?: \|\| true)?")
PRAXIS_ECHO = re.compile(_CALL.format("praxis-echo") + r"\b[^;&|]*(?:\|\| true)?")


class HookFile:
    """Under "hooks", each event lists groups of handlers or, in a flat file, the handlers."""

    def __init__(self, host: Host, folder: Path) -> None:
        self._flat = host.hooks_format == "flat"
        self._file = JsonText(folder / host.hooks_file, allows_comments=host.allows_comments)
        self._before = self._file.members.get("hooks", {})
        # Gemini CLI once kept its switches among the events.
        if not isinstance(self._before, dict) or not all(
            isinstance(entries, list | bool) for entries in self._before.values()
        ):
            raise SettingsError(f'{self._file.path}: "hooks" must list the hooks of each event')
        self._events: dict[str, Any] = deepcopy(self._before)

    def setting(self, dotted_name: str) -> object:
        value: object = self._file.members
        for key in dotted_name.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def lines(self, command: re.Pattern[str]) -> dict[str, str]:
        """The matching command line of each event that has one."""
        return {
            event: handler["command"]
            for event, entries in self._lists().items()
            for entry in entries
            for handler in _matching(entry, command)
        }

    def replace(self, command: re.Pattern[str], wanted: dict[str, list[object]]) -> None:
        """New entries take the place of the old, because Codex trusts a hook by its position."""
        events = self._lists()
        for event in dict.fromkeys([*wanted, *events]):
            old, new, entries = events.get(event, []), wanted.get(event, []), []
            for entry in old:
                if not (matching := _matching(entry, command)):
                    entries.append(entry)
                elif theirs := [h for h in _handlers(entry) if h not in matching]:
                    entries.append(entry | {"hooks": theirs})
                else:
                    entries += new
                    new = []
            if entries or new:
                self._events[event] = entries + new
            elif old:
                del self._events[event]

    def changes(self, what: str, *, backup: bool = False) -> list[FileChange]:
        file = self._file
        if self._events == self._before:
            return []
        if self._flat and "version" not in file.members:
            file.put("version", 1)
        if self._events or self._flat:
            file.put("hooks", self._events)
        else:
            file.drop("hooks")
        return [FileChange(file.path, file.text.encode(errors="backslashreplace"), what, backup)]

    def _lists(self) -> dict[str, list[Any]]:
        return {event: value for event, value in self._events.items() if isinstance(value, list)}


def _handlers(entry: object) -> list[Any]:
    handlers = entry.get("hooks") if isinstance(entry, dict) else None
    return handlers if isinstance(handlers, list) else [entry]


def _matching(entry: object, command: re.Pattern[str]) -> list[Any]:
    return [
        handler
        for handler in _handlers(entry)
        if isinstance(handler, dict) and command.fullmatch(str(handler.get("command")))
    ]
