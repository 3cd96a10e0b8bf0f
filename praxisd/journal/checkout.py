"""Tells a file that git put in place from one that somebody wrote."""

import os
import re
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from praxisd.journal import git

_INDEXED = re.compile(rb"\d+ (\w+) (\d)\t.*?mtime: (\d+):(\d+).*?size: (\d+)", re.DOTALL)
_REFLOG = re.compile(rb"(\w+) (\w+) [^\t]*\t?(.*)")
_LOCK_WAIT_SECONDS = 0.5
_MOST_MOVES = 30


class _Move(NamedTuple):
    """One step of HEAD."""

    old: bytes
    new: bytes
    action: bytes


class Checkout:
    """A file's repository, and what happened there since the reflog had `reflog_seen` bytes."""

    def __init__(self, path: str, reflog_seen: int | None) -> None:
        self._file = Path(os.path.realpath(path))
        self._repository = git.repository_of(self._file.parent)
        self._moves: list[_Move] = []
        self.reflog_size = 0
        if self._repository is None:
            return
        self._name = str(self._file.relative_to(self._repository))
        self._folder = self._repository / ".git"
        with suppress(OSError):
            if self._folder.is_file():
                link = self._folder.read_bytes().removeprefix(b"gitdir:").strip()
                self._folder = self._repository / os.fsdecode(link)
            self._wait_for_index()
            with open(self._folder / "logs/HEAD", "rb") as log:
                self.reflog_size = os.fstat(log.fileno()).st_size
                log.seek(self.reflog_size if reflog_seen is None else reflog_seen)
                lines = log.read().splitlines()[-_MOST_MOVES:]
            self._moves = [_Move(*m.groups()) for m in map(_REFLOG.fullmatch, lines[::-1]) if m]

    def put_there(self, data: bytes | None) -> bool:
        """Whether git gave the file this content, or with None, took it away."""
        if self._repository is not None:
            with suppress(OSError):
                return self._removed() if data is None else self._wrote(data)
        return False

    def version_put_meanwhile(self) -> bytes | None:
        """What git put there before somebody wrote to it again, if it did."""
        move = self._last_change
        if move and not move.action.startswith(b"commit"):
            return self._git("cat-file", "blob", f"{move.new.decode()}:{self._name}")
        return None

    @cached_property
    def _last_change(self) -> _Move | None:
        """The latest move that rewrote the file, or committed it. A stash is a reset."""
        for move in self._moves:
            if move.action.startswith(b"reset") or self._blob(move.old) != self._blob(move.new):
                return move
        return None

    def _wrote(self, data: bytes) -> bool:
        status = self._file.stat()
        if (self._folder / "index").stat().st_mtime_ns < status.st_mtime_ns:
            return False
        indexed = _INDEXED.match(
            self._git("ls-files", "--stage", "--debug", "--", self._name) or b""
        )
        if not indexed:
            return False
        blob, stage, seconds, nanoseconds, size = indexed.groups()
        if stage != b"0":
            return b"<<<<<<< " in data
        if (int(seconds) * 10**9 + int(nanoseconds), int(size)) != (
            status.st_mtime_ns,
            status.st_size,
        ):
            return False
        # The index knows this very file: git wrote it, or it was added after it was written.
        if blob != self._blob(b"HEAD"):
            marks = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")
            return any((self._folder / mark).exists() for mark in marks)
        return not (self._last_change and self._last_change.action.startswith(b"commit"))

    def _removed(self) -> bool:
        move = self._last_change
        if not move or move.action.startswith(b"commit") or self._git("ls-files", "--", self._name):
            return False
        return any(map(self._blob, (move.old, b"stash^3")))

    def _wait_for_index(self) -> None:
        """git writes the files first and the index last."""
        with suppress(FileNotFoundError):
            lock = self._folder / "index.lock"
            while 0 <= time.time() - lock.stat().st_mtime < _LOCK_WAIT_SECONDS:
                time.sleep(0.01)

    def _blob(self, commit: bytes) -> bytes | None:
        found = self._git("rev-parse", "-q", "--verify", f"{commit.decode()}:{self._name}")
        return found and found.strip()

    def _git(self, *arguments: str) -> bytes | None:
        return git.run(self._repository, *arguments) if self._repository else None
