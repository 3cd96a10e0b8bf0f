"""Wakes a task from any thread."""

import threading

import anyio
from anyio.lowlevel import current_token


class Bell:
    """Make it on the event loop. A ring that nobody waits for is kept for the next wait."""

    def __init__(self) -> None:
        self._rung = anyio.Event()
        self._token = current_token()
        self._loop_thread = threading.get_ident()

    def ring(self) -> None:
        if threading.get_ident() == self._loop_thread:
            self._rung.set()
        else:
            anyio.from_thread.run_sync(self.ring, token=self._token)

    async def wait(self, seconds: float | None = None) -> None:
        with anyio.move_on_after(seconds):
            await self._rung.wait()
            self._rung = anyio.Event()
