"""Empties the outbox: when to try each receiver, with what, and what follows a failure."""

import random
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from praxisd.core.core import Core
from praxisd.notify.message import Message, Notice, Undelivered
from praxisd.notify.monitor import Monitor
from praxisd.notify.receivers import DESKTOP, Receiver, receivers_of
from praxisd.store.events import Condition, Event, Identity, new_id
from praxisd.store.outbox import Health, Outbox

# A burst is over after a short silence, and is never held longer than a few seconds.
_SILENCE_SECONDS = 1
_BURST_SECONDS = 3
_LONGEST_BACKOFF = 300


class _Backoff(NamedTuple):
    seconds: float = 0
    until: float = 0


class Courier:
    """Backoff is forgotten on a restart. A receiver's own Retry-After is not."""

    def __init__(self, core: Core) -> None:
        self.outbox = Outbox(core.database)
        self._core = core
        self._backoffs: dict[str, _Backoff] = {}
        # What was true when a receiver had only events whose documents could not be read.
        self._stalled: dict[str, object] = {}

    def has_audience(self) -> bool:
        """A session bus on which nothing shows notifications is nobody."""
        receivers = receivers_of(self._core)
        return any(name != DESKTOP or not self.outbox.health(name).error for name in receivers)

    def schedule(self) -> dict[Receiver, float]:
        """For each receiver that has something waiting, the seconds until it should be tried."""
        if not (backlogs := self.outbox.backlogs()):
            return {}
        core, time, receivers = self._core, self._core.clock(), receivers_of(self._core)
        # A daemon that was started without a desktop keeps what was meant for it.
        kept = {*receivers, *([DESKTOP] if core.settings.notify.desktop else [])}
        if removed := backlogs.keys() - kept:
            self.outbox.forget(removed)
        quiet = core.settings.notify.is_quiet_at(datetime.fromtimestamp(time).time())
        waits = {}
        for name in backlogs.keys() & receivers.keys():
            health, backlog = self.outbox.health(name), backlogs[name]
            stalled = self._stalled.get(name) is core.part(Monitor).standing
            if stalled or health.halted or (quiet and name == DESKTOP):
                continue
            settled = min(backlog.newest + _SILENCE_SECONDS, backlog.oldest + _BURST_SECONDS)
            backoff = self._backoffs.get(name, _Backoff())
            waits[receivers[name]] = max(
                health.not_before - time,
                # Further off than they can be, these mean that the clock was set back.
                _unless_beyond(settled - time, _BURST_SECONDS),
                _unless_beyond(backoff.until - time, 2 * _LONGEST_BACKOFF),
            )
        return waits

    def attempt(self, receiver: Receiver) -> Undelivered | None:
        """Send the oldest message, with only those of its events that are still true."""
        # Set first, so that no outcome, however unforeseen, is retried in a tight loop.
        failures = self._backoffs.get(receiver.id, _Backoff())
        self._back_off(receiver, failures)
        true = self._core.part(Monitor).check()
        message = self._next_message(receiver, true)
        if message is None:
            self._stalled[receiver.id] = true
            del self._backoffs[receiver.id]
            return None
        events = [notice.event for notice in message.notices]
        try:
            receiver.send(message, self._core.clock())
        except Undelivered as failure:
            self._back_off(receiver, failures)
            again = failure.halt or not failure.permanent
            health = self.outbox.health(receiver.id)
            health = health._replace(
                error=str(failure),
                not_before=self._core.clock() + failure.retry_after if failure.retry_after else 0,
                halted=failure.halt,
                dropped=health.dropped + (not again),
            )
            self.outbox.report(receiver.id, health, [] if again else events)
            return failure
        self.outbox.report(receiver.id, Health(delivered=self._core.clock()), events)
        del self._backoffs[receiver.id]
        return None

    def test(self, receiver: Receiver) -> None:
        """Send a message that is in no outbox. If it is taken, past failures are forgotten."""
        time, text = self._core.clock(), "Notifications from praxisd arrive here."
        event = Event(0, new_id(), "test", time, text, "", "")
        receiver.send(Message(event.id, [Notice(event)]), time)
        self.outbox.report(receiver.id, Health(delivered=time))

    def _back_off(self, receiver: Receiver, last: _Backoff) -> None:
        seconds = min(2 * last.seconds or 1, _LONGEST_BACKOFF)
        until = self._core.clock() + seconds * random.uniform(1, 1.2)
        self._backoffs[receiver.id] = _Backoff(seconds, until)

    def _next_message(
        self, receiver: Receiver, true: Mapping[Identity, Condition]
    ) -> Message | None:
        # Once tried, a message keeps its id and takes in nothing new: it may have arrived.
        bundles: dict[str | None, list[Notice]] = {}
        for event, tried_as in self.outbox.waiting(receiver.id):
            if (condition := true.get(event.identity)) and not condition.silent:
                alone = event.id if condition.intent and receiver.is_program else None
                bundles.setdefault(tried_as or alone, []).append(Notice(event, condition))
        for name, notices in bundles.items():
            if name is None:
                name = notices[0].event.id if len(notices) == 1 else new_id()
                self.outbox.bundle(receiver.id, name, (notice.event for notice in notices))
            return Message(name, notices)
        return None


def _unless_beyond(seconds: float, most: float) -> float:
    return seconds if seconds <= most else 0
