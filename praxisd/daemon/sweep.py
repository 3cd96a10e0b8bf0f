"""The regular look at everything, which covers lost events, sleep and midnight."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import anyio
import structlog

from praxisd.clock import Now
from praxisd.core import sessions, signals, upkeep
from praxisd.core.core import Core
from praxisd.daemon.life import Life
from praxisd.daemon.logs import failure
from praxisd.errors import SettingsError
from praxisd.store.database import is_damage

log = structlog.get_logger()

_SWEEP_SECONDS = 5
_SWEEPS_PER_SNAPSHOT = 6


async def sweep_regularly(core: Core, life: Life, after_each: Callable[[], None]) -> None:
    for number in count():
        await anyio.to_thread.run_sync(_sweep, core, life, number, abandon_on_cancel=True)
        with contained(core):
            after_each()
        await anyio.sleep(_SWEEP_SECONDS)


def refresh(core: Core, roots: Iterable[Path] | None = None) -> None:
    """Bring these journals up to date, or all of them."""
    with contained(core):
        if roots is None:
            roots = {*core.registry.journals, *(journal.root for journal in core.loaded())}
        for root in roots:
            with contained(core):
                core.refresh(root, Now(core.clock()), asked=False)


def _sweep(core: Core, life: Life, number: int) -> None:
    thorough = number % _SWEEPS_PER_SNAPSHOT == 1
    life.check(thorough=thorough)
    if life.reason:
        return
    core.database.return_to_disk()
    refresh(core)
    for chore in (sessions.end_idle, upkeep.sweep, signals.sweep):
        with contained(core):
            chore(core, Now(core.clock()))
    with contained(core):
        if thorough:
            core.save_snapshots()
            core.forget_unused()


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
