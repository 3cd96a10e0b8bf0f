"""Looking at everything: after an edit, and regularly for lost events, sleep and midnight."""

import ctypes
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count

import anyio
import structlog

from praxisd.clock import Now
from praxisd.core import intents, projects, sessions, signals, upkeep
from praxisd.core.core import Core
from praxisd.daemon.life import Life
from praxisd.daemon.logs import failure
from praxisd.daemon.watcher import Watcher, is_too_wide
from praxisd.errors import SettingsError
from praxisd.notify.courier import Courier
from praxisd.notify.monitor import Monitor
from praxisd.store.database import is_damage

log = structlog.get_logger()

_SWEEP_SECONDS = 5
_SWEEPS_PER_THOROUGH = 6
_JOURNAL_STEP_SECONDS = 0.12
_PROJECT_STEP_SECONDS = 1


class Sweeper:
    """Projects have a watcher of their own, which can be slow, and can fail by itself."""

    def __init__(self, core: Core, life: Life, wake_delivery: Callable[[], None]) -> None:
        too_wide = partial(is_too_wide, home=core.places.home)
        self.journals = Watcher(self._look_at_journals, _JOURNAL_STEP_SECONDS, too_wide)
        self.projects = Watcher(self._look_at_projects, _PROJECT_STEP_SECONDS, too_wide)
        self._core = core
        self._life = life
        self._wake_delivery = wake_delivery
        self._monitor = core.part(Monitor)
        self._monitor.guard = partial(contained, core)
        self._monitor.on_change = wake_delivery
        self._monitor.on_follow = self.aim_at_journals
        self._loaded = 0
        self._project_files: list[str] = []
        self._last_used = 0.0

    async def run(self) -> None:
        async with anyio.create_task_group() as watchers:
            watchers.start_soon(self.journals.run)
            watchers.start_soon(self.projects.run)
            for number in count():
                thorough = number % _SWEEPS_PER_THOROUGH == 1
                await anyio.to_thread.run_sync(self._sweep, thorough, abandon_on_cancel=True)
                await anyio.sleep(_SWEEP_SECONDS)

    def stop(self) -> None:
        self.journals.stop()
        self.projects.stop()

    def has_new_journals(self) -> bool:
        return len(self._core.loaded()) != self._loaded

    def aim_at_journals(self) -> None:
        core = self._core
        with contained(core):
            journals = core.loaded()
            self._loaded = len(journals)
            documents = [path for journal in journals for path in journal.paths()]
            queues = [q.path for journal in journals for q in intents.queues(core, journal.root)]
            self.journals.aim([str(core.places.config), *documents, *queues])

    def _look_at_journals(self, *, with_projects: bool = False) -> None:
        core = self._core
        with contained(core):
            self._monitor.check(with_projects=with_projects)
            # The others are not notified, but keep their history.
            for root in {j.root for j in core.loaded()} - core.registry.journals.keys():
                with contained(core):
                    core.refresh(root, Now(core.clock()), asked=False)
        self.aim_at_journals()

    def _look_at_projects(self) -> None:
        self._look_at_journals(with_projects=True)
        with contained(self._core):
            files = projects.watched_files(self._core)
            if files != self._project_files or not self.projects.folders or self.projects.error:
                self.projects.aim(files)
                self._project_files = files

    def _sweep(self, thorough: bool) -> None:
        core, life = self._core, self._life
        with contained(core):
            life.check(thorough=thorough)
        if life.reason:
            return
        core.database.return_to_disk()
        for chore in (sessions.end_idle, upkeep.sweep, signals.sweep, intents.sweep):
            with contained(core):
                chore(core, Now(core.clock()))
        # Projects may have thousands of files, so an idle daemon leaves them to their watcher.
        if thorough or life.last_used != self._last_used:
            self._last_used = life.last_used
            self._look_at_projects()
        else:
            self._look_at_journals()
        with contained(core):
            if core.part(Courier).outbox.backlogs():
                self._wake_delivery()
            if thorough:
                core.save_snapshots()
                core.forget_unused()
                _return_free_memory()


def _return_free_memory() -> None:
    """glibc keeps what a large parse or a TLS context has freed, unless it is asked."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


@contextmanager
def contained(core: Core) -> Iterator[None]:
    """A failure in background work is logged, and never ends the daemon."""
    try:
        yield
    except SettingsError:
        pass  # every command and hook reports it
    except Exception as error:
        log.error("background work failed", **failure(error))
        if isinstance(error, sqlite3.DatabaseError) and is_damage(error):
            core.database.set_aside()
