"""Folders that we copy into a host: the skills, and DSH's plugin."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import DecodeError, json

from praxisd.hosts.changes import FileChange
from praxisd.journal.source import digest

SKILLS = Path(__file__).with_name("skills")
# Marks a folder as ours, with the digest of each file, so that a user's edits are never lost.
_RECEIPT = ".praxisd-files"


class FolderChange(NamedTuple):
    path: Path
    content: dict[str, bytes] | None  # None removes our files
    what: str

    def apply(self) -> Path | None:
        """Returns the last backup, if any was made."""
        wanted, written, kept = self.content or {}, _receipt(self.path), None
        if not written:
            _write_receipt(self.path, wanted)  # so that a copy that broke off is still ours
        for name in {**written, **wanted}:
            file = self.path / name
            old = file.read_bytes() if file.is_file() else None
            if old != wanted.get(name):
                edited = old is not None and digest(old) != written.get(name)
                kept = FileChange(file, wanted.get(name), self.what, edited).apply() or kept
        if wanted:
            _write_receipt(self.path, wanted)
        else:
            (self.path / _RECEIPT).unlink()
        for folder in sorted({(self.path / name).parent for name in written}, reverse=True):
            with suppress(OSError):
                while folder.is_relative_to(self.path):
                    folder.rmdir()
                    folder = folder.parent
        return kept


def skills() -> dict[str, dict[str, bytes]]:
    """The files of each skill that we ship."""
    folders = sorted(path.parent for path in SKILLS.glob("*/SKILL.md"))
    return {
        folder.name: {
            str(file.relative_to(folder)): file.read_bytes()
            for file in sorted(folder.rglob("*"))
            if file.is_file()
        }
        for folder in folders
    }


def is_foreign(folder: Path) -> bool:
    return (folder / "SKILL.md").exists() and not _receipt(folder)


def copying(folder: Path, files: dict[str, bytes], what: str) -> list[FolderChange]:
    """A file that the user has edited stays as it is until we ship another version."""
    written = _receipt(folder)
    current = written == _digests(files) and all((folder / name).exists() for name in files)
    return [] if current else [FolderChange(folder, files, what)]


def removing(folder: Path, what: str) -> list[FolderChange]:
    return [FolderChange(folder, None, what)] if _receipt(folder) else []


def _digests(files: dict[str, bytes]) -> dict[str, str]:
    return {name: digest(data) for name, data in files.items()}


def _write_receipt(folder: Path, files: dict[str, bytes]) -> None:
    FileChange(folder / _RECEIPT, json.encode(_digests(files)), "").apply()


def _receipt(folder: Path) -> dict[str, str]:
    try:
        files = json.decode((folder / _RECEIPT).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, NotADirectoryError, DecodeError):
        return {}
    return {name: files[name] for name in files if name[:1] != "/" and ".." not in name}
