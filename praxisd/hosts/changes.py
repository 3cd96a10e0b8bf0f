"""A planned change to one of the user's files, which can be shown before it is made."""

from pathlib import Path
from typing import NamedTuple

from praxisd.files import replace_file


class FileChange(NamedTuple):
    path: Path
    content: bytes | None  # None removes the file
    what: str
    backup: bool = False

    def apply(self) -> Path | None:
        """Returns the backup, if one was made."""
        kept = self._back_up() if self.backup and self.path.exists() else None
        if self.content is None:
            self.path.unlink(missing_ok=True)
        else:
            replace_file(self.path, self.content, mode=0o666)
        return kept

    def _back_up(self) -> Path:
        """The first backup is never replaced: it is the file as it was before us."""
        first = _first_backup(self.path)
        kept = first.with_suffix(".praxisd-backup") if first.exists() else first
        replace_file(kept, self.path.read_bytes())
        return kept


def writing(path: Path, content: bytes, what: str, *, backup: bool = False) -> list[FileChange]:
    """No change at all, if the file has this content already."""
    same = path.is_file() and path.read_bytes() == content
    return [] if same else [FileChange(path, content, what, backup)]


def emptying(path: Path, empty: bytes, what: str) -> FileChange:
    """Remove a file that held only our text, unless it was there before us."""
    theirs = path.is_symlink() or _first_backup(path).exists()
    return FileChange(path, empty if theirs else None, what)


def _first_backup(path: Path) -> Path:
    return path.with_name(f"{path.name}.before-praxisd")
