"""Putting a new file in another's place while keeping the old one, which may still get writes."""

import errno
import fcntl
import os
import signal
import sys
from pathlib import Path

_AT_FDCWD = -100
_EXCHANGE = 2  # both RENAME_EXCHANGE and macOS's RENAME_SWAP
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)


def swap_in(new: Path, target: Path, kept: Path) -> None:
    """Afterwards `new` is at `target`, and whatever was at `target` in that instant is `kept`."""
    try:
        _exchange(new, target)
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise
        # Network file systems cannot exchange. A link still keeps the file for its writers.
        kept.unlink(missing_ok=True)
        os.link(target, kept)
        new.replace(target)
    else:
        new.replace(kept)


def _exchange(one: Path, other: Path) -> None:
    import ctypes

    libc = ctypes.CDLL(None, use_errno=True)
    first, second = os.fsencode(one), os.fsencode(other)
    if hasattr(libc, "renameat2"):
        failed = libc.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, _EXCHANGE)
    elif hasattr(libc, "renamex_np"):
        failed = libc.renamex_np(first, second, _EXCHANGE)
    else:
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
    if failed:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(other))


def has_writer(path: Path) -> bool | None:
    """Whether a process has the file open for writing; None where the system cannot tell."""
    if sys.platform != "linux":
        return None
    with open(path, "rb") as file:
        try:
            # A writer that arrives during the lease sends a signal; this one is ignored.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return True
        except OSError:
            return None
        return False
