"""Records edits as they happen. No answer depends on it."""

import os
import threading
from pathlib import Path

import anyio
import structlog
from watchfiles import awatch

from praxisd.core.core import Core
from praxisd.daemon.logs import failure
from praxisd.daemon.sweep import refresh

log = structlog.get_logger()

# An edit is seen after one quiet step. A shorter one costs idle CPU and catches half-done saves.
_STEP_MS = 120
_BURST_MS = 400
_RETRY_SECONDS = (1, 2, 5, 15, 60)


class Watcher:
    """Watches the folders that documents are in, since a rename deafens a watch on the file."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._targets: dict[str, set[Path]] = {}  # the journals that each path concerns
        self._folders: dict[str, int] = {}  # with inodes, to notice one that was made again
        self._journals = 0
        self._retarget = anyio.Event()
        self._interrupt = threading.Event()
        self._stopped = False

    def notice_journals(self) -> None:
        if len(self._core.loaded()) != self._journals:
            self.aim()

    def aim(self) -> None:
        """Follow the documents that the journals have now."""
        journals = self._core.loaded()
        targets: dict[str, set[Path]] = {str(self._core.places.config): set()}
        for journal in journals:
            for path in journal.paths():
                for name in (path, os.path.realpath(path)):
                    targets.setdefault(name, set()).add(journal.root)
        folders = {f: os.stat(f).st_ino for f in set(map(os.path.dirname, targets)) if _is_open(f)}
        self._journals, self._targets = len(journals), targets
        if folders != self._folders:
            self._folders = folders
            self._interrupt.set()
            self._retarget.set()

    def stop(self) -> None:
        self._stopped = True
        self._interrupt.set()

    async def run(self) -> None:
        failures = 0
        while not self._stopped:
            self._interrupt, self._retarget = threading.Event(), anyio.Event()
            try:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(self._watch if self._folders else self._retarget.wait)
                    # Edits made between two watches have no event.
                    await anyio.sleep(_STEP_MS / 1000)
                    await anyio.to_thread.run_sync(refresh, self._core, abandon_on_cancel=True)
                failures = 0
            except Exception as error:
                log.warning("the watcher failed", **failure(error))
                await anyio.sleep(_RETRY_SECONDS[min(failures, len(_RETRY_SECONDS) - 1)])
                failures += 1

    async def _watch(self) -> None:
        async for changes in awatch(
            *self._folders,
            watch_filter=lambda _, path: path in self._targets or path in self._folders,
            recursive=False,
            step=_STEP_MS,
            debounce=_BURST_MS,
            rust_timeout=3_600_000,
            stop_event=self._interrupt,
        ):
            paths = {path for _, path in changes}
            roots = {root for path in paths for root in self._targets.get(path, ())}
            everything = not all(self._targets.get(path) for path in paths)
            await anyio.to_thread.run_sync(refresh, self._core, None if everything else roots)
            if paths & self._folders.keys():
                self._folders = {}  # a folder that is deleted and made again can get its old inode
            self.aim()


def _is_open(folder: str) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.R_OK | os.X_OK)
