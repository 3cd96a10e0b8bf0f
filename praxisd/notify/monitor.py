"""Turns conditions into events: each fires once, when it becomes true."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import TypeAlias

from praxisd.clock import Now
from praxisd.core import projects, signals, upkeep
from praxisd.core.core import Core
from praxisd.core.findings import Alert
from praxisd.notify import conditions
from praxisd.notify.conditions import Survey
from praxisd.notify.receivers import receivers_of
from praxisd.store.events import Condition, EventStore, Identity

Guard: TypeAlias = Callable[[], AbstractContextManager[object]]

_PROJECTS = "projects"
_SUBJECTS = {"upkeep": upkeep, "signals": signals}


class Monitor:
    def __init__(self, core: Core) -> None:
        self.events = EventStore(core.database)
        self.guard: Guard = nullcontext  # the daemon's keeps one failure from silencing the rest
        self.on_change: Callable[[], None] = lambda: None
        self.on_follow: Callable[[], None] = lambda: None
        self.standing: dict[Identity, Condition] = {}  # as of the last check
        self.closed = ""  # why no more checks will come
        self._core = core
        self._followers: dict[threading.Event, Path] = {}
        self._projects = Survey([], (_PROJECTS,))
        self._last: object = None
        self._lock = threading.Lock()

    @property
    def followers(self) -> int:
        return len(self._followers)

    @contextmanager
    def following(self, root: Path) -> Iterator[threading.Event]:
        """Check this journal too, registered or not, and set the flag after every check."""
        checked = threading.Event()
        self._followers[checked] = root
        try:
            self.check(with_projects=False)
            self.on_follow()
            yield checked
        finally:
            del self._followers[checked]

    def close(self, reason: str) -> None:
        self.closed = reason
        self._tell_followers()

    def check(self, *, with_projects: bool = True) -> dict[Identity, Condition]:
        """Record what has changed, and return all that is true now."""
        core = self._core
        with self._lock:
            now, registered = Now(core.clock()), core.registry.journals
            roots = dict.fromkeys([*registered, *list(self._followers.values())])
            if with_projects:
                self._projects = self._of_alerts(_PROJECTS, lambda: projects.alerts(core, now))
            surveys = [self._projects, *(s for root in roots for s in self._of_journal(root, now))]
            if changed := (surveys, now.today) != self._last:
                self._record(surveys, {str(root) for root in roots if root not in registered}, now)
                self._last = (surveys, now.today)
            standing = self.standing
        self._tell_followers()
        if changed:
            self.on_change()
        return standing

    def _record(self, surveys: list[Survey], unregistered: set[str], now: Now) -> None:
        true = {(c.source, c.key): c for survey in surveys for c in survey.conditions}
        unknown = {scope for survey in surveys for scope in survey.unknown}
        # People run many short sessions, so a freeze that returns waits for the next day.
        midnight = datetime.combine(now.today, time()).timestamp()
        for identity in self.events.ended_after_firing("frozen", midnight):
            true.pop(identity, None)
        everyone = list(receivers_of(self._core))
        receivers = {source: [] if source in unregistered else everyone for source, _ in true}
        self.events.record(true, unknown, receivers, now.time)
        self.standing = true

    def _of_journal(self, root: Path, now: Now) -> list[Survey]:
        core = self._core
        with self.guard():
            state = core.refresh(root, now, asked=root not in core.registry.journals)
            return [
                conditions.of_documents(state, now, core.places),
                conditions.of_intents(core, state, now),
                *(
                    self._of_alerts(f"{name}:{root}", partial(subject.alerts, core, state, now))
                    for name, subject in _SUBJECTS.items()
                ),
            ]
        return [Survey([], (str(root),))]

    def _of_alerts(self, scope: str, find: Callable[[], list[Alert]]) -> Survey:
        with self.guard():
            return conditions.of_alerts(find(), scope)
        return Survey([], (scope,))

    def _tell_followers(self) -> None:
        for checked in list(self._followers):
            checked.set()
