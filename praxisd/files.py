"""Noticing that a file changed, replacing one whole, and locking."""

import fcntl
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

Signature: TypeAlias = tuple[int, ...]
MISSING: Signature = ()

# A second write within one tick of the file system's clock leaves the timestamps as they were.
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_100_000_000


def signature(path: Path | str) -> Signature | None:
    """A value that differs after any write to `path`, or None if it is too fresh to promise that.

    Take it before reading the file, and never treat None as equal to None.
    """
    now = time.time_ns()
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return MISSING
    except OSError:
        return None
    changed = status.st_ctime_ns
    if now - changed < (_FINE_TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS):
        return None
    return (status.st_ino, status.st_size, status.st_mtime_ns, changed)


def replace_file(path: Path, data: bytes, *, mode: int = 0o600, durable: bool = True) -> None:
    """Give `path` new content at once, through any symlink. `mode` is for a new file."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            if target.exists():
                os.fchmod(file.fileno(), stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
    if durable:
        sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: Path | str, *, wait: bool = True) -> Iterator[int]:
    """Exclude other threads and processes. Without `wait`, a held lock is a BlockingIOError."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield descriptor
    finally:
        os.close(descriptor)
