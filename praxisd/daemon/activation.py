"""What passes between systemd and the daemon: the socket, readiness and the watchdog."""

import os
import socket
from contextlib import suppress

import anyio

_FIRST_DESCRIPTOR = 3


class Activation:
    """Takes its variables out of the environment, so that no child acts on them."""

    def __init__(self) -> None:
        ours = os.environ.pop("LISTEN_PID", "") == str(os.getpid())
        self.socket = None
        if os.environ.pop("LISTEN_FDS", "") == "1" and ours:
            self.socket = socket.socket(fileno=_FIRST_DESCRIPTOR)
            self.socket.set_inheritable(False)
        self._address = os.environ.pop("NOTIFY_SOCKET", "")
        self._watchdog_seconds = int(os.environ.pop("WATCHDOG_USEC", "0")) / 1e6

    def tell(self, state: str) -> None:
        if self._address:
            address = "\0" + self._address[1:] if self._address[0] == "@" else self._address
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager, suppress(OSError):
                manager.sendto(state.encode(), address)

    async def feed_watchdog(self) -> None:
        while self._watchdog_seconds:
            self.tell("WATCHDOG=1")
            await anyio.sleep(self._watchdog_seconds / 3)
