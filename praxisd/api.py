"""What `import praxisd` offers. It needs no daemon, and is safe beside one."""

import os
import sqlite3
import time
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Literal, Self, TypeAlias, TypeVar

from msgspec import Struct

from praxisd.clock import Clock, Now, zone_named
from praxisd.core import history, outcomes, pulse
from praxisd.core.core import Core
from praxisd.core.state import DocumentState, JournalState
from praxisd.errors import PraxisError
from praxisd.journal.ledger import Flow
from praxisd.journal.roles import Limits, RoleName
from praxisd.outcomes.calibration import Advice
from praxisd.outcomes.outcome import Cost, Outcome, Result, total
from praxisd.outcomes.summary import Summary
from praxisd.outcomes.transcripts import charges_in
from praxisd.places import Places
from praxisd.reflection.health import Health
from praxisd.report.page import page
from praxisd.store.database import is_damage

T = TypeVar("T")
AnyPath: TypeAlias = str | os.PathLike[str]


class Entry(Struct, frozen=True):
    id: str
    title: str
    state: Literal["live", "closed"]
    line: int  # counted from 1
    days: int  # since it was last touched
    stale: bool


class Document(Struct, frozen=True):
    path: Path
    role: RoleName
    live: int
    closed: int
    limits: Limits
    pressure: Literal["", "soft", "hard"]  # the limit that it has reached
    doubt: str  # why the counts may be wrong; empty if they are certain
    entries: list[Entry]


class Pipeline(Struct, frozen=True):
    documents: list[Document]
    flow: Flow
    frozen: bool


class Journal:
    """A folder of notes, with the history and the settings that `praxisctl` has for it.

    Without a `folder`, it is the journal that `praxisctl` would choose in the working directory.
    `env` stands in for the environment, as in `{"PRAXISD_HOME": ...}`. Every answer sees the files
    as they are at that moment. Threads may share one.
    """

    def __init__(
        self,
        folder: AnyPath | None = None,
        *,
        env: Mapping[str, str] = os.environ,
        clock: Clock = time.time,
    ) -> None:
        self._core = Core(Places.of(env), clock)
        self._zone = zone_named(env.get("TZ"))
        named = None if folder is None else os.fspath(folder)
        self.root: Path = self._core.registry.select(named, os.getcwd(), env)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the database. Nothing is lost if this is never called."""
        self._core.close()

    def pipeline(self) -> Pipeline:
        """The documents with their entries, and how they have moved."""

        def describe(state: JournalState, now: Now) -> Pipeline:
            documents = [_document(document, now) for document in state.present]
            return Pipeline(documents, state.flow, state.is_frozen)

        return self._of_files(describe)

    def pulse(self) -> str:
        """The text for a model's context; empty if there is nothing to say."""
        return self._of_files(
            lambda state, now: pulse.full_pulse(pulse.briefings_of(self._core, [state], now))
        )

    def reflect(self) -> Health:
        """The verdict on the writing, with its signals and findings."""
        return self._of_files(lambda state, now: deepcopy(history.health(self._core, state, now)))

    def record(
        self,
        intended: str,
        result: Result = "unknown",
        *,
        happened: str = "",
        lesson: str = "",
        type: str = "",
        domain: str = "",
        confidence: float | None = None,
        cost: Cost | None = None,
        session: str = "",
    ) -> Outcome:
        """Store an outcome durably. Without a `cost`, that of a hooked `session` is counted."""
        outcome = Outcome(
            time=self._core.clock(),
            intended=intended,
            result=result,
            happened=happened,
            lesson=lesson,
            type=type,
            domain=domain,
            confidence=confidence,
            cost=cost,
            session=session,
        )
        return self._answer(lambda _: outcomes.record(self._core, self.root, outcome))

    def outcomes(self) -> list[Outcome]:
        """Oldest first."""
        return self._answer(lambda now: outcomes.recorded(self._core, self.root, now))

    def summary(self) -> Summary:
        """Success by domain and type, cost, setbacks, and confidence against results."""
        return self._answer(lambda now: deepcopy(outcomes.summary(self._core, self.root, now)))

    def calibrate(self) -> list[Advice]:
        """Advice on the limits of each document. It changes nothing."""
        return self._of_files(lambda state, now: history.calibrate(self._core, state, now))

    def report(self) -> str:
        """The HTML page that `praxisctl report` writes."""
        return self._of_files(lambda state, now: page(self._core, state, str(self.root), now))

    def _of_files(self, work: Callable[[JournalState, Now], T]) -> T:
        return self._answer(lambda now: work(self._core.refresh(self.root, now), now))

    def _answer(self, work: Callable[[Now], T]) -> T:
        now, database = Now(self._core.clock(), self._zone), self._core.database
        database.return_to_disk()
        try:
            return work(now)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            database.set_aside()
            return work(now)


def transcript_cost(
    transcript: AnyPath, host: Literal["claude", "codex", "codebuddy", "gemini"]
) -> Cost:
    """The tokens and tool calls of one conversation, with each reply counted once."""
    if not (charges := charges_in(Path(transcript), host)):
        raise PraxisError(f"{transcript} holds no reply in the format of {host}")
    return total(charges.values())


def _document(state: DocumentState, now: Now) -> Document:
    entries = [
        Entry(i.record.id, i.record.title, i.state, i.entry.first + 1, i.days(now), i.is_stale(now))
        for i in state.items
    ]
    document = state.document
    return Document(
        Path(document.path),
        document.role,
        state.live,
        state.closed,
        document.limits,
        state.pressure,
        state.doubt,
        entries,
    )
