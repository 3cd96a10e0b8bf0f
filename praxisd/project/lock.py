"""Praxis's write lock, taken so that a crash does not leave the project locked.

The lock is the empty directory `.write-lock`. We hold an flock beside it for as long as we hold
it, and the kernel drops that when we die. So whoever has the flock and finds a directory of ours
knows that its maker is gone.
"""

import fcntl
import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from praxisd.project.errors import ProjectError
from praxisd.project.folder import Folder

LOCK = ".write-lock"
OUR_LOCK = ".write-lock.praxisd"
ABANDONED_MINUTES = 10

# Praxis makes the directory 0700. The mode is the only mark that mkdir sets in the same step, so
# there is no moment at which a crash leaves a directory of ours that looks like another's.
_OUR_MODE = 0o500
# An flock may not reach across a folder that is shared with a virtual machine.
_OUR_GRACE_SECONDS = 0.5


class Patience(NamedTuple):
    """How many seconds to wait."""

    for_others: float
    for_ours: float
    queues: bool  # whether the wait begins again each time that another writer has had its turn


COMMAND = Patience(2, 10, queues=True)
HOOK = Patience(0.1, 0.1, queues=False)


@contextmanager
def write_lock(folder: Folder, patience: Patience = COMMAND) -> Iterator[None]:
    folder.file_mode(OUR_LOCK, "unsafe_state_path")
    flags = os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW
    ours = os.open(OUR_LOCK, flags, 0o600, dir_fd=folder.descriptor)
    try:
        began, last_turn = time.monotonic(), 0
        while not _try_flock(ours):
            if patience.queues and (turn := os.fstat(folder.descriptor).st_mtime_ns) != last_turn:
                began, last_turn = time.monotonic(), turn
            _wait(folder, 0.01, began + patience.for_ours, "is held by a praxisctl that is running")
        while not _try_mkdir(folder):
            why = (
                "is held by another program. If that crashed, remove the directory, or it "
                f"is taken over once it is {ABANDONED_MINUTES} minutes old"
            )
            _wait(folder, 0.05, began + patience.for_others, why)
        try:
            yield
        finally:
            # The write is saved by now, and the next writer clears what we cannot.
            with suppress(OSError):
                os.rmdir(LOCK, dir_fd=folder.descriptor)
    finally:
        os.close(ours)


def _try_flock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _try_mkdir(folder: Folder) -> bool:
    if (held := folder.status(LOCK)) and _is_abandoned(folder, held):
        try:
            os.rmdir(LOCK, dir_fd=folder.descriptor)
        except FileNotFoundError:
            pass
        except OSError as error:
            message = f"{folder.path}/{LOCK} is abandoned, but cannot be removed: {error.strerror}"
            raise ProjectError("lock_timeout", message) from None
        folder.remove_unfinished()
    try:
        os.mkdir(LOCK, _OUR_MODE, dir_fd=folder.descriptor)
    except FileExistsError:
        return False
    return True


def _is_abandoned(folder: Folder, held: os.stat_result) -> bool:
    if not stat.S_ISDIR(held.st_mode):
        message = f"{folder.path}/{LOCK} is a symlink or not a directory"
        raise ProjectError("unsafe_state_path", message)
    age = abs(time.time() - held.st_mtime)
    return age > (
        _OUR_GRACE_SECONDS if held.st_mode & 0o777 == _OUR_MODE else ABANDONED_MINUTES * 60
    )


def _wait(folder: Folder, seconds: float, deadline: float, why: str) -> None:
    if time.monotonic() >= deadline:
        raise ProjectError("lock_timeout", f"{folder.path}/{LOCK} {why}")
    time.sleep(seconds)
