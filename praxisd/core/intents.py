"""A journal's intents: its queues, what they add to a pulse, and queueing stale questions."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from praxisd.clock import Now
from praxisd.core.core import Core
from praxisd.core.findings import Briefing, Finding, Rank
from praxisd.core.intent_queue import FILE_NAME, MOST_PENDING, Intent, IntentQueue, QueueFull
from praxisd.core.state import JournalState
from praxisd.store.queues import QueueStore
from praxisd.text import inert, quoted

_NOTHING = Briefing()
_URGENCY = {"high": 0, "low": 2}


@lru_cache(maxsize=256)
def own_queue(root: Path) -> IntentQueue:
    return IntentQueue(str(root / FILE_NAME), trusted=False)


@lru_cache(maxsize=64)
def named_queue(path: str) -> IntentQueue:
    return IntentQueue(path, trusted=True)


def queues(core: Core, root: Path) -> list[IntentQueue]:
    """The one that `$PRAXIS_ECHO_QUEUE` last named for this journal, if any, and its own."""
    own, named = own_queue(root), QueueStore(core.database, str(root)).named()
    if named is None:
        return [own]
    return [named_queue(named)] if named == own.path else [named_queue(named), own]


def key_of(queue: IntentQueue, intent: Intent) -> str:
    """An intent that is put off is news again when its new time comes."""
    return f"intent:{queue.path}:{intent.id}:{intent.scheduled}"


def announcement(intent: Intent) -> str:
    urgency = " (high priority)" if intent.priority == "high" else ""
    return f"Intent due{urgency}: {quoted(intent.topic, 200)}"


def brief(core: Core, state: JournalState, now: Now, docs: str) -> Briefing:
    findings = []
    for queue in queues(core, state.root):
        pending, _, error = queue.read()
        if error:
            path = inert(core.places.abbreviate(queue.path), 300)
            text = f"⚠ {path} cannot be read: {inert(error, 300)}"
            findings.append(Finding(Rank.BROKEN, f"unreadable:{queue.path}", text))
        for intent in sorted(pending, key=lambda intent: _URGENCY.get(intent.priority, 1)):
            if intent.is_due(now.time):
                done = f"praxisctl intents complete {intent.id}{docs}"
                text = f"{announcement(intent)}. When it is done: {done}"
                findings.append(Finding(Rank.DUE, key_of(queue, intent), text))
    return Briefing(findings=findings) if findings else _NOTHING


def sweep(core: Core, now: Now) -> None:
    """If the settings ask for it, queue each question once for each time it goes stale."""
    if core.settings.intents.queue_stale_questions:
        for root in core.registry.journals:
            with suppress(QueueFull):
                _queue_stale_questions(core, core.refresh(root, now, asked=False), now)


def _queue_stale_questions(core: Core, state: JournalState, now: Now) -> None:
    store, queue = QueueStore(core.database, str(state.root)), queues(core, state.root)[0]
    queued = store.queued_questions()
    for document, _, record in state.stale(now):
        if document.role == "curiosity" and (record.id, record.age.since) not in queued:
            pending, _, error = queue.read()
            # Half of the queue is left for what people and agents ask for.
            if error or len(pending) >= MOST_PENDING // 2:
                return
            queue.add(record.title, "low", now.time, now.time, "praxisd")
            store.note_question(record.id, record.age.since)
