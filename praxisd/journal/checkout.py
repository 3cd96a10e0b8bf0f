"""Tells a file that git put in place from one that somebody wrote."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from praxisd.journal import git

_INDEXED = re.compile(rb"\d+ (\w+) (\d)\t.*?mtime: (\d+):(\d+).*?size: (\d+)", re.DOTALL)
_REFLOG = re.compile(rb"(\w+) (\w+) .*> (\d+) [-+]\d+\t?(.*)")
_LOCK_WAIT_SECONDS = 0.5


def put_by_git(path: str, data: bytes | None, last_seen_ns: int) -> bool:
    """`data` is None if the file is gone. `last_seen_ns` is its modification time before."""
    file = Path(os.path.realpath(path))
    repository = git.repository_of(file.parent)
    if repository is None:
        return False
    with suppress(OSError):
        folder = _git_folder(repository)
        _wait_for_index(folder)
        name = str(file.relative_to(repository))
        if data is None:
            return _removed(repository, folder, name, last_seen_ns)
        return _written(repository, folder, name, data)
    return False


def _git_folder(repository: Path) -> Path:
    entry = repository / ".git"
    if entry.is_dir():
        return entry
    return repository / os.fsdecode(entry.read_bytes().removeprefix(b"gitdir:").strip())


def _wait_for_index(folder: Path) -> None:
    """git writes the files first and the index last."""
    with suppress(FileNotFoundError):
        lock = folder / "index.lock"
        while 0 <= time.time() - lock.stat().st_mtime < _LOCK_WAIT_SECONDS:
            time.sleep(0.01)


def _written(repository: Path, folder: Path, name: str, data: bytes) -> bool:
    status = (repository / name).stat()
    if (folder / "index").stat().st_mtime_ns < status.st_mtime_ns:
        return False
    indexed = _INDEXED.match(
        git.run(repository, "ls-files", "--stage", "--debug", "--", name) or b""
    )
    if not indexed:
        return False
    blob, stage, seconds, nanoseconds, size = indexed.groups()
    if stage != b"0":
        return b"<<<<<<< " in data
    if (int(seconds) * 10**9 + int(nanoseconds), int(size)) != (status.st_mtime_ns, status.st_size):
        return False
    # The index knows this very file: git wrote it, or it was added after it was written.
    if blob != _blob(repository, b"HEAD", name):
        return any(
            (folder / mark).exists() for mark in ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")
        )
    before = None
    for old, when, action in _reflog_since(folder, status.st_mtime_ns):
        if not action.startswith(b"commit") or when < int(status.st_mtime):
            break
        before = old
    return before is None or _blob(repository, before, name) == blob


def _removed(repository: Path, folder: Path, name: str, last_seen_ns: int) -> bool:
    moves = [
        old for old, _, action in _reflog_since(folder, last_seen_ns)[:1] if action[:6] != b"commit"
    ]
    if not moves or git.run(repository, "ls-files", "--", name):
        return False
    return any(_blob(repository, commit, name) for commit in (moves[0], b"stash^3"))


def _reflog_since(folder: Path, time_ns: int) -> list[tuple[bytes, int, bytes]]:
    """If HEAD has moved since then: each move's old commit, time and action, newest first."""
    with suppress(FileNotFoundError), open(folder / "logs/HEAD", "rb") as log:
        status = os.fstat(log.fileno())
        if status.st_mtime_ns >= time_ns:
            log.seek(max(0, status.st_size - 65536))
            moves = filter(None, map(_REFLOG.fullmatch, reversed(log.read().splitlines())))
            return [(move[1], int(move[3]), move[4]) for move in moves]
    return []


def _blob(repository: Path, commit: bytes, name: str) -> bytes:
    found = git.run(repository, "rev-parse", "-q", "--verify", f"{commit.decode()}:{name}")
    return (found or b"").strip()
