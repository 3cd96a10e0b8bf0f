"""Notices edits as they happen. No answer depends on it."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

import anyio
import structlog
from watchfiles import awatch

from praxisd.daemon.bell import Bell
from praxisd.daemon.logs import failure
from praxisd.files import signature

log = structlog.get_logger()

_RETRY_SECONDS = (1, 2, 5, 15, 60)


def is_too_wide(folder: str, home: Path, platform: str = sys.platform) -> bool:
    """macOS reports all that happens below a folder, and below the home folder is ~/Library."""
    return platform == "darwin" and Path(os.path.realpath(home), "Library").is_relative_to(folder)


class Watcher:
    """Watches the folders that files are in, since a rename deafens a watch on the file.

    An edit is reported after one quiet `step`. A shorter one costs idle CPU, and catches
    half-done saves.
    """

    def __init__(
        self, on_edit: Callable[[], None], step: float, must_poll: Callable[[str], bool]
    ) -> None:
        self.error = ""  # why it is not watching
        self.folders: dict[str, int] = {}  # with inodes, to notice one that was made again
        self._on_edit = on_edit
        self._step = step
        self._must_poll = must_poll
        self._files: set[str] = set()
        self._polled: list[str] = []
        self._retarget = Bell()
        self._interrupt = threading.Event()
        self._stopped = False

    def aim(self, paths: Iterable[str]) -> None:
        """Follow these files from now on. This may take a while, so call it from a thread."""
        files = {name for path in paths for name in (path, os.path.realpath(path))}
        parents = set(map(os.path.dirname, files))
        wide = {folder for folder in parents if self._must_poll(os.path.realpath(folder))}
        polled = sorted(file for file in files if os.path.dirname(file) in wide)
        folders = {folder: inode for folder in parents - wide if (inode := _inode(folder))}
        self._files = files
        if (folders, polled) != (self.folders, self._polled):
            self.folders, self._polled = folders, polled
            self._interrupt.set()
            self._retarget.ring()

    def stop(self) -> None:
        self._stopped = True
        self._interrupt.set()

    async def run(self) -> None:
        failures = 0
        await self._retarget.wait()
        while not self._stopped:
            self._interrupt = threading.Event()
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self._watch)
                    tasks.start_soon(self._poll)
                    # Edits made between two watches have no event.
                    await anyio.sleep(self._step)
                    self.error, failures = "", 0
                    await self._report()
                    await self._retarget.wait()
                    self._interrupt.set()
            except Exception as error:
                details = failure(error)
                log.warning("the watcher failed", **details)
                # Once is nothing: a file name that is not UTF-8 is enough for that.
                self.error = str(details["error"]) if failures else ""
                await anyio.sleep(_RETRY_SECONDS[min(failures, len(_RETRY_SECONDS) - 1)])
                failures += 1

    async def _watch(self) -> None:
        if not self.folders:
            return
        async for changes in awatch(
            *self.folders,
            watch_filter=lambda _, path: path in self._files or path in self.folders,
            recursive=False,
            step=round(self._step * 1000),
            debounce=round(self._step * 3000),
            rust_timeout=3_600_000,
            stop_event=self._interrupt,
        ):
            if any(path in self.folders for _, path in changes):
                self.folders = {}  # a folder that is deleted and made again can get its old inode
            await self._report()

    async def _poll(self) -> None:
        before = list(map(signature, self._polled))
        while self._polled and not self._interrupt.is_set():
            await anyio.sleep(2 * self._step)
            found = list(map(signature, self._polled))
            if found != before:
                before = found
                await self._report()

    async def _report(self) -> None:
        await anyio.to_thread.run_sync(self._on_edit, abandon_on_cancel=True)


def _inode(folder: str) -> int | None:
    try:
        return os.stat(folder + "/.").st_ino if os.access(folder, os.R_OK) else None
    except OSError:
        return None
