"""Our marked block in a text file that the user writes too."""

import re
from pathlib import Path

from praxisd.errors import SettingsError

MARKDOWN = "<!-- praxisd:{} -->"
YAML = "# praxisd:{}"


class BlockFile:
    def __init__(self, path: Path, marker: str) -> None:
        self.path = path
        self._start, self._end = marker.format("start"), marker.format("end")
        try:
            text = path.read_bytes().decode() if path.exists() else ""
        except UnicodeDecodeError:
            raise SettingsError(f"{path} is not UTF-8; save it as UTF-8 and try again") from None
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        start, end = re.escape(self._start), re.escape(self._end)
        found = re.search(rf"(?:\r?\n)?{start}(.*?){end}(?:\r?\n)?", text, re.DOTALL)
        if (text.count(self._start), text.count(self._end)) != (bool(found), bool(found)):
            raise SettingsError(
                f"{path} must have {self._start} and then {self._end} once, or neither; "
                "fix it and try again"
            )
        self.block = found[1].strip() if found else None
        self.before = text[: found.start()] if found else text
        self.after = text[found.end() :] if found else ""

    @property
    def theirs(self) -> str:
        """The file without our block: as it was, unless it has been edited since."""
        joined = self.before and self.after and not self.before.endswith("\n")
        return self.before + (self._line_end if joined else "") + self.after

    def holding(self, block: str) -> bytes:
        lines = [*([""] if self.before else []), self._start, *block.splitlines(), self._end, ""]
        return (self.before + self._line_end.join(lines) + self.after).encode()
