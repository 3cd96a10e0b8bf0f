"""The state that one process holds: settings, the database, and the journals it has read."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from praxisd.clock import Clock, Now
from praxisd.core.journal import Journal
from praxisd.core.registry import Registry
from praxisd.core.state import JournalState
from praxisd.places import Places
from praxisd.settings import Settings, SettingsFile
from praxisd.store.database import Database
from praxisd.store.sessions import SessionStore

T = TypeVar("T")
_FORGET_AFTER_SECONDS = 3600


class Core:
    """Safe to share between threads, and to use beside another process's core."""

    def __init__(self, places: Places, clock: Clock = time.time, *, resident: bool = False) -> None:
        self.places = places
        self.clock = clock
        self.resident = resident  # in the daemon
        self.settings_file = SettingsFile(places.config)
        self.database = Database(places)
        self.sessions = SessionStore(self.database)
        self._registry = Registry(Settings(), places)
        self._journals: dict[Path, Journal] = {}
        self._parts: dict[object, object] = {}
        self._lock = threading.RLock()

    @property
    def registry(self) -> Registry:
        settings = self.settings_file.current()
        if settings is not self._registry.settings:
            self._registry = Registry(settings, self.places)
        return self._registry

    @property
    def settings(self) -> Settings:
        return self.registry.settings

    def journal(self, root: Path) -> Journal:
        with self._lock:
            if root not in self._journals:
                self._journals[root] = Journal(root, self.places, self.database)
            return self._journals[root]

    def refresh(self, root: Path, now: Now, *, asked: bool = True) -> JournalState:
        registry, journal = self.registry, self.journal(root)
        if asked:
            journal.last_asked = now.time
        return journal.refresh(registry.settings, registry.journals.get(root), now)

    def part(self, kind: Callable[["Core"], T]) -> T:
        """The one `kind(core)` of this core: where a feature keeps what it holds in memory."""
        with self._lock:
            if kind not in self._parts:
                self._parts[kind] = kind(self)
            return cast(T, self._parts[kind])

    def loaded(self) -> list[Journal]:
        with self._lock:
            return list(self._journals.values())

    def forget_unused(self) -> None:
        """Free the journals that are not registered and have not been asked about for a while."""
        registered, before = self.registry.journals, self.clock() - _FORGET_AFTER_SECONDS
        for journal in self.loaded():
            if journal.root not in registered and journal.last_asked < before:
                journal.save_snapshot()
                with self._lock:
                    del self._journals[journal.root]

    def save_snapshots(self) -> None:
        if not self.database.unwritable:
            for journal in self.loaded():
                journal.save_snapshot()

    def close(self) -> None:
        self.save_snapshots()
        self.database.close()
