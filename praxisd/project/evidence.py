"""Fingerprints of the files that a section rests on."""

import errno
import hashlib
import os
import stat
from collections.abc import Iterable
from operator import attrgetter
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
_SIGNATURE = attrgetter("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")


def fingerprint(root: str, paths: Iterable[str]) -> list[Evidence]:
    evidence = []
    for path in sorted(set(map(os.path.normpath, paths))):
        reading = read(root, path)
        if reading in FAULTS:
            fault = "is absolute" if os.path.isabs(path) else FAULTS[reading]
            raise ProjectError("invalid_evidence", f"{path!r} {fault}. Paths start from {root}")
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
        self._escaped: tuple[str, ...] = ()
        # Files that were read and have a signature to trust, and the paths of all the others.
        self._steady: tuple[list[bytes], list[Signature]] = ([], [])
        self._unsteady: list[str] | None = None

    def refresh(self) -> bool:
        """Whether any reading may have changed."""
        # A folder that is moved out and linked back leaves its files' signatures as they were.
        escaped = tuple(f"{folder}/" for folder in self._folders if self._escapes(folder))
        if escaped == self._escaped and self._is_unchanged():
            return False
        remembered: Remembered = {}
        files, signatures, unsteady = [], [], []
        for path, file in zip(self._paths, self.files, strict=True):
            seen = None if file.startswith(escaped) else signature(file)
            before, reading = self.remembered.get(path, (None, ""))
            if not seen or seen != before:
                reading = read(self._root, path)
            self.readings[path] = reading
            if seen and reading not in FAULTS:
                remembered[path] = (seen, reading)
                files.append(os.fsencode(file))
                signatures.append(seen)
            else:
                unsteady.append(path)
        self.remembered, self._escaped = remembered, escaped
        self._steady, self._unsteady = (files, signatures), unsteady
        return True

    def _is_unchanged(self) -> bool:
        """Most hooks end here, so no Python code runs for a file that is as it was."""
        if self._unsteady is None or any(self.readings[p] not in FAULTS for p in self._unsteady):
            return False
        files, signatures = self._steady
        try:
            if list(map(_SIGNATURE, map(os.stat, files))) != signatures:
                return False
        except OSError:
            return False
        return all(read(self._root, path) == self.readings[path] for path in self._unsteady)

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
