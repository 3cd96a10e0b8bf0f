"""A JSON settings file, changed one top-level member at a time so that its other bytes stay."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from praxisd.errors import SettingsError

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_SEPARATORS = " \t\r\n:,"


class _Member(NamedTuple):
    key: str
    start: int
    end: int


class JsonText:
    def __init__(self, path: Path, *, allows_comments: bool = False) -> None:
        self.path = path
        try:
            text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
            self.text = text if text.strip() else "{}\n"
            parsed = json.loads(self._bare() if allows_comments else self.text)
        except (ValueError, RecursionError) as error:
            raise SettingsError(
                f"{path} is not valid JSON ({error}); fix it and try again"
            ) from None
        if not isinstance(parsed, dict):
            raise SettingsError(f"{path} must hold a JSON object; fix it and try again")
        self.members: dict[str, Any] = parsed

    def put(self, key: str, value: object) -> None:
        """In the file's own indentation and line ends."""
        members = self._spans()
        found = re.search(r'^[ \t]+(?=")', self.text, re.MULTILINE)
        indent = found[0] if found else "  "
        line_end = "\r\n" if "\r\n" in self.text else "\n"
        lines = json.dumps({key: value}, indent=indent, ensure_ascii=False).split("\n")
        member = line_end.join(lines[1:-1])
        if old := [m for m in members if m.key == key]:
            self._replace(old[-1].start, old[-1].end, member.lstrip())
        elif members:
            self._replace(members[-1].end, members[-1].end, f",{line_end}{member}")
        else:
            inside = self._bare().index("{") + 1
            self._replace(inside, inside, f"{line_end}{member}{line_end}")

    def drop(self, key: str) -> None:
        members = self._spans()
        index = max(number for number, member in enumerate(members) if member.key == key)
        if index:
            self._replace(members[index - 1].end, members[index].end, "")
        elif members[1:]:
            self._replace(members[0].start, members[1].start, "")
        else:
            self._replace(len(self.text[: members[0].start].rstrip()), members[0].end, "")
            self.text = re.sub(r"\A\{\s*\}", "{}", self.text)

    def _bare(self) -> str:
        """With comments blanked, so that every position stays."""
        return _STRING_OR_COMMENT.sub(
            lambda found: found[0] if found[0][0] == '"' else re.sub(r"\S", " ", found[0]),
            self.text,
        )

    def _spans(self) -> list[_Member]:
        bare, decoder, members = self._bare(), json.JSONDecoder(), []

        def token_after(position: int) -> int:
            return len(bare) - len(bare[position:].lstrip(_SEPARATORS))

        end = bare.index("{") + 1
        while bare[start := token_after(end)] != "}":
            key, end = decoder.raw_decode(bare, start)
            _, end = decoder.raw_decode(bare, token_after(end))
            members.append(_Member(key, start, end))
        return members

    def _replace(self, start: int, end: int, text: str) -> None:
        if self.text[start:end] != self._bare()[start:end]:
            raise SettingsError(
                f'{self.path} has a comment in or beside "hooks" that would be lost; '
                "move it and try again"
            )
        self.text = self.text[:start] + text + self.text[end:]
