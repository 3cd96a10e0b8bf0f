"""Fingerprints of the files that a section rests on."""

import errno
import hashlib
import os
import stat
from collections.abc import Iterable
from typing import TypeAlias

from praxisd.files import Signature, signature
from praxisd.project.errors import ProjectError
from praxisd.project.folder import PRAXIS
from praxisd.project.schema import Evidence

# A file's SHA-256, or else one of `FAULTS`.
Reading: TypeAlias = str
Remembered: TypeAlias = dict[str, tuple[Signature, Reading]]

FAULTS = {
    "unsafe": f"is not a regular file inside the project, outside .git and {PRAXIS}",
    "missing": "does not exist",
    "unreadable": "cannot be read",
}


def fingerprint(root: str, paths: Iterable[str]) -> list[Evidence]:
    evidence = []
    for path in sorted(set(map(os.path.normpath, paths))):
        reading = read(root, path)
        if reading in FAULTS:
            raise ProjectError(
                "invalid_evidence", f"{path!r} {FAULTS[reading]}. Give paths relative to {root}"
            )
        evidence.append(Evidence(path=path, sha256=reading))
    return evidence


def read(root: str, path: str) -> Reading:
    if not _is_allowed(path):
        return "unsafe"
    try:
        target = os.path.realpath(_absolute(root, path), strict=True)
        if not target.startswith(os.path.join(root, "")):
            return "unsafe"
        if not stat.S_ISREG(os.stat(target).st_mode):
            return "unsafe"
        with open(os.open(target, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (FileNotFoundError, NotADirectoryError):
        return "missing"
    except OSError as error:
        return "unsafe" if error.errno == errno.ELOOP else "unreadable"


class Fingerprints:
    """The readings of a set of paths, each taken again only when its file has changed."""

    def __init__(self, root: str, paths: Iterable[str], remembered: Remembered) -> None:
        self._root = root
        named = dict.fromkeys(paths, "unsafe")
        self._paths = list(filter(_is_allowed, named))
        self.files = [_absolute(root, path) for path in self._paths]
        self.readings: dict[str, Reading] = named
        self.remembered = {path: remembered[path] for path in self._paths if path in remembered}
        self._folders = _folders_below(root, self.files)
        self._signatures: list[Signature | None] | None = None

    def refresh(self) -> bool:
        """Whether any file had to be looked at."""
        signatures = list(map(signature, self.files))
        # A folder that is moved out and linked back leaves its files' signatures as they were.
        if escaped := tuple(f"{folder}/" for folder in self._folders if self._escapes(folder)):
            signatures = [
                None if file.startswith(escaped) else seen
                for file, seen in zip(self.files, signatures, strict=True)
            ]
        if signatures == self._signatures:
            return False
        settled = True
        remembered: Remembered = {}
        for path, seen in zip(self._paths, signatures, strict=True):
            before, reading = self.remembered.get(path, (None, ""))
            if seen is None or seen != before:
                reading = read(self._root, path)
            self.readings[path] = reading
            if seen is None or reading in ("unreadable", "unsafe"):
                settled = False  # its cause can end without a write to the file
            else:
                remembered[path] = (seen, reading)
        self.remembered, self._signatures = remembered, signatures if settled else None
        return True

    def _escapes(self, folder: str) -> bool:
        inside = os.path.join(self._root, "")
        return os.path.islink(folder) and not f"{os.path.realpath(folder)}/".startswith(inside)


def _absolute(root: str, path: str) -> str:
    return os.path.join(root, os.path.normpath(path))


def _is_allowed(path: str) -> bool:
    try:
        first = os.fsencode(os.path.normpath(path)).partition(b"/")[0]
    except ValueError:
        return False
    return "\0" not in path and first not in (b"", b".", b"..", b".git", PRAXIS.encode())


def _folders_below(root: str, files: list[str]) -> set[str]:
    folders: set[str] = set()
    for path in files:
        while (path := os.path.dirname(path)) != root and path not in folders:
            folders.add(path)
    return folders
