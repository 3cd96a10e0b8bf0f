"""`intent-queue.json`, which is shared with other programs that rewrite it."""

import fcntl
import json
import os
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import Raw

from praxisd.core.shared_file import replace_if_unchanged
from praxisd.errors import DocumentError, PraxisError
from praxisd.files import Signature, signature
from praxisd.journal.git import repository_of
from praxisd.journal.source import digest, load
from praxisd.text import one_line

Priority: TypeAlias = Literal["low", "normal", "high"]

FILE_NAME = "intent-queue.json"
MOST_PENDING = 10
LONGEST_TOPIC = 2000
_BOM = b"\xef\xbb\xbf"
_PATIENCE_SECONDS = 0.2
_MOST_ROUNDS = 10


class QueueFull(PraxisError):
    pass


class Intent(NamedTuple):
    id: str
    topic: str
    priority: str
    status: str
    scheduled: float | None  # None if the time that is written cannot be understood
    record: bytes  # as it stands in the file

    @property
    def is_pending(self) -> bool:
        return self.status == "pending"

    def is_due(self, time: float) -> bool:
        return self.is_pending and self.scheduled is not None and self.scheduled <= time


class Contents(NamedTuple):
    pending: list[Intent]  # the soonest first
    finished: list[Intent]
    error: str = ""


class IntentQueue:
    def __init__(self, path: str, *, trusted: bool) -> None:
        """Unless the user named it, and so it is `trusted`, it may not lead out of a repository."""
        self.path = path
        self._trusted = trusted
        self._cached: tuple[Signature | None, Contents] = (None, Contents([], []))

    def read(self) -> Contents:
        seen, contents = self._cached
        found = signature(self.path)
        if found is None or found != seen:
            try:
                intents = _intents(self._load()[1])
                pending = sorted(
                    (i for i in intents if i.is_pending), key=lambda i: i.scheduled or 0
                )
                contents = Contents(pending, [i for i in intents if not i.is_pending])
            except DocumentError as error:
                contents = Contents([], [], str(error))
            self._cached = (found, contents)
        return contents

    def add(
        self, topic: str, priority: Priority, created: float, scheduled: float, source: str
    ) -> tuple[Intent, bool]:
        """The pending intent for this topic, and whether it is new."""
        record = _formatted(
            {
                "topic": topic,
                "priority": priority,
                "status": "pending",
                "created": queue_time(created),
                "scheduled_at": queue_time(scheduled),
                "source": source,
                "prompt_template": "Return to this topic, and write down what you find: {topic}",
            }
        )
        existing: list[Intent] = []

        def append(records: list[bytes]) -> list[bytes]:
            pending = [intent for intent in _intents(records) if intent.is_pending]
            existing[:] = (intent for intent in pending if same_topic(intent.topic, topic))
            if not existing and len(pending) >= MOST_PENDING:
                raise QueueFull(
                    f"the queue is full, with {len(pending)} pending intents. "
                    "Complete or cancel one first: `praxisctl intents`"
                )
            return records if existing else [*records, record]

        self._edit(append)
        return (existing[0], False) if existing else (_intents([record])[0], True)

    def set_status(self, intent_id: str, status: str) -> None:
        def changed(record: bytes) -> bytes:
            if not any(i.id == intent_id and i.is_pending for i in _intents([record])):
                return record
            fields = msgspec.json.decode(record, type=dict[str, Raw])
            return _formatted({**fields, "status": status})

        self._edit(lambda records: list(map(changed, records)))

    def _edit(self, change: Callable[[list[bytes]], list[bytes]]) -> None:
        """Other programs take no lock. What one writes meanwhile is put back, and changed again."""
        with self._lock():
            for _ in range(_MOST_ROUNDS):
                try:
                    data, records = self._load()
                except DocumentError as error:
                    raise DocumentError(f"{self.path} was left as it is: {error}") from None
                wanted = change(records)
                if wanted == records or replace_if_unchanged(
                    self._target, data, _file(wanted, data)
                ):
                    return
        raise DocumentError(f"another program keeps rewriting {self.path}; try again")

    @property
    def _target(self) -> Path:
        return Path(os.path.realpath(self.path))

    def _load(self) -> tuple[bytes | None, list[bytes]]:
        """The file, and the bytes of each of its items."""
        repository = None if self._trusted else repository_of(Path(self.path).parent)
        if repository and not self._target.is_relative_to(repository):
            raise DocumentError(
                "it links to a file outside this repository; name that in PRAXIS_ECHO_QUEUE"
            )
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            # A writer that truncates first leaves half a file, or none, for a moment.
            settled = signature(self.path) is not None or time.monotonic() > deadline
            data = load(self.path)
            text = (data or b"").removeprefix(_BOM)
            if data is None or (settled and not text.strip()):
                return data, []
            try:
                return data, list(map(bytes, msgspec.json.decode(text, type=list[Raw])))
            except (msgspec.DecodeError, RecursionError) as error:
                if settled:
                    raise DocumentError(f"it is not a JSON list ({error}); repair it") from None
            time.sleep(0.02)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        # On the folder: the file is replaced, and a sandboxed caller has no state folder.
        self._target.parent.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self._target.parent, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)


def queue_time(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def same_topic(one: str, other: str) -> bool:
    return _folded(one) == _folded(other)


def _folded(topic: str) -> str:
    return unicodedata.normalize("NFC", one_line(topic, LONGEST_TOPIC)).casefold()


def _file(records: list[bytes], like: bytes | None) -> bytes:
    text = b"[\n  " + b",\n  ".join(records) + b"\n]\n"
    if like and b"\r\n" in like:
        text = text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    return _BOM + text if like and like.startswith(_BOM) else text


def _formatted(fields: dict[str, object]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(fields)).replace(b"\n", b"\n  ")


def _intents(records: list[bytes]) -> list[Intent]:
    """Items that have no topic belong to someone else."""
    intents = []
    for record in records:
        fields = json.loads(record, parse_int=str)
        if isinstance(fields, dict) and isinstance(topic := fields.get("topic"), str):
            intents.append(
                Intent(
                    digest(f"{_folded(topic)}\0{_moment(fields.get('created'))}".encode())[:6],
                    one_line(topic, LONGEST_TOPIC),
                    _word(fields.get("priority")) or "normal",
                    _word(fields.get("status")) or "pending",
                    _moment(fields.get("scheduled_at")),
                    record,
                )
            )
    return intents


def _word(value: object) -> str:
    return one_line(unicodedata.normalize("NFKC", str(value or "")), 20).casefold().strip(".")


def _moment(written: object) -> float | None:
    """An intent with no time is due at once."""
    if not written:
        return 0
    try:
        moment = datetime.fromisoformat(str(written).strip().upper())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).timestamp()
    except (ValueError, OverflowError):
        return None
