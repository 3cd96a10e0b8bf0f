"""Runs the courier, with a task for each receiver so that a dead one delays no other."""

from functools import partial

import anyio
import structlog

from praxisd.core.core import Core
from praxisd.daemon.bell import Bell
from praxisd.daemon.sweep import contained
from praxisd.notify.courier import Courier
from praxisd.notify.receivers import Receiver

log = structlog.get_logger()

_in_thread = partial(anyio.to_thread.run_sync, abandon_on_cancel=True)


class Delivery:
    def __init__(self, core: Core) -> None:
        self.bell = Bell()
        self._core = core
        self._courier = core.part(Courier)
        self._busy: set[Receiver] = set()

    async def run(self) -> None:
        async with anyio.create_task_group() as attempts:
            while True:
                # A receiver that finishes meanwhile is left to the next round, which it rings for.
                busy = set(self._busy)
                waits = await _in_thread(self._schedule)
                for receiver, seconds in waits.items():
                    if seconds <= 0 and receiver not in busy:
                        self._busy.add(receiver)
                        attempts.start_soon(self._attend, receiver)
                await self.bell.wait(min((s for s in waits.values() if s > 0), default=None))

    async def _attend(self, receiver: Receiver) -> None:
        await _in_thread(self._attempt, receiver)
        self._busy.remove(receiver)
        self.bell.ring()

    def _schedule(self) -> dict[Receiver, float]:
        with contained(self._core):
            return self._courier.schedule()
        return {}

    def _attempt(self, receiver: Receiver) -> None:
        with contained(self._core):
            if failure := self._courier.attempt(receiver):
                log.warning("not delivered", receiver=receiver.id, cause=str(failure))
