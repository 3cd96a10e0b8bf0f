"""Replacing a file that other programs rewrite whole, without a lock."""

import errno
import os
import shutil
import time
from pathlib import Path

from praxisd.files import replace_file, sync_folder
from praxisd.journal.swap import has_writer, swap_in

_WAIT_FOR_WRITER_SECONDS = 0.3


def replace_if_unchanged(target: Path, seen: bytes | None, data: bytes) -> bool:
    """False, with the other program's version in place, if `target` no longer held `seen`."""
    if seen is not None and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only", str(target))
    new = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}")
    displaced = new.with_name(new.name + "-old")
    try:
        replace_file(new, data, mode=0o666)
        if seen is None:
            target.touch()
        shutil.copymode(target, new)
        expected = seen or b""
        if target.read_bytes() != expected:
            return False
        swap_in(new, target, displaced)
        if unchanged := _final_content(displaced) == expected:
            displaced.unlink()
        else:
            displaced.replace(target)
        sync_folder(target.parent)
        return unchanged
    finally:
        new.unlink(missing_ok=True)


def _final_content(path: Path) -> bytes | None:
    """None if a writer keeps it open, and so may yet change it."""
    deadline = time.monotonic() + _WAIT_FOR_WRITER_SECONDS
    while has_writer(path):
        if time.monotonic() > deadline:
            return None
        time.sleep(0.005)
    return path.read_bytes()
