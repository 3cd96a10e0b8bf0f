"""When the daemon should end."""

import os
from typing import Literal, TypeAlias

from praxisd.core.core import Core
from praxisd.daemon.bell import Bell
from praxisd.daemon.install import Install
from praxisd.notify.courier import Courier
from praxisd.notify.monitor import Monitor

Mode: TypeAlias = Literal["foreground", "on demand", "service"]

REPLACED = "its code was replaced"
OUTDATED = "a newer install called"
_UNUSED_SECONDS = 24 * 3600


class Life:
    """Make it on the event loop."""

    def __init__(self, core: Core, lock: int, mode: Mode) -> None:
        self.mode = mode
        self.install = Install()
        self.last_used = core.clock()
        self.reason = ""  # why it is ending
        self._core = core
        self._lock = lock
        self._ended = Bell()

    def end(self, reason: str) -> None:
        """From any thread."""
        self.reason = self.reason or reason
        self._core.part(Monitor).close(self.reason)
        self._ended.ring()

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

    def has_audience(self) -> bool:
        return bool(self._core.part(Monitor).followers) or self._core.part(Courier).has_audience()

    def check(self, *, thorough: bool) -> None:
        unused = self._core.clock() - self.last_used > _UNUSED_SECONDS
        if self.is_homeless():
            self.end("its state was deleted")
        elif thorough and self.install.was_edited():
            self.end(REPLACED)
        elif self.mode == "on demand" and unused and not self.has_audience():
            self.end("unused for a day")
