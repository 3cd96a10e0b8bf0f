"""When the daemon should end."""

import os
import threading
from collections.abc import Callable

import anyio
from anyio.lowlevel import current_token

from praxisd.core.core import Core
from praxisd.daemon.install import Install

_UNUSED_SECONDS = 24 * 3600


class Life:
    def __init__(self, core: Core, lock: int, *, on_demand: bool) -> None:
        self.install = Install()
        self.last_used = core.clock()
        self.reason = ""  # why it is ending
        self._core = core
        self._lock = lock
        self._on_demand = on_demand
        self._ended: anyio.Event
        self._wake: Callable[[], None]

    def begin(self) -> None:
        """Call this on the event loop, before anything can end it."""
        self._ended = anyio.Event()
        token, loop_thread = current_token(), threading.get_ident()

        def wake() -> None:
            if threading.get_ident() == loop_thread:
                self._ended.set()
            else:
                anyio.from_thread.run_sync(self._ended.set, token=token)

        self._wake = wake

    def end(self, reason: str) -> None:
        """From any thread."""
        self.reason = self.reason or reason
        self._wake()

    async def ended(self) -> None:
        await self._ended.wait()

    def is_homeless(self) -> bool:
        """Whether the lock or the socket is gone, so that another daemon may be starting."""
        places = self._core.places
        try:
            ours = os.path.samestat(os.fstat(self._lock), places.daemon_lock.stat())
        except OSError:
            return True
        return not (ours and places.socket.exists())

    def check(self, *, thorough: bool) -> None:
        if self.is_homeless():
            self.end("its state was deleted")
        elif thorough and self.install.was_edited():
            self.end("its code was replaced")
        elif self._on_demand and self._core.clock() - self.last_used > _UNUSED_SECONDS:
            self.end("unused for a day")
