"""The listening socket, and who is at the other end of a connection."""

import contextlib
import os
import socket
import struct
import sys
from collections.abc import Iterator

from praxisctl import SOCKET_NAME
from praxisd.places import Places


class Listener:
    def __init__(self, places: Places, inherited: socket.socket | None) -> None:
        self.is_inherited = inherited is not None  # it outlives us, and so do its queued callers
        self._path = places.socket
        self.socket = inherited or socket.socket(socket.AF_UNIX)
        self.socket.setblocking(False)
        if not inherited:
            self._bind(places)

    def _bind(self, places: Places) -> None:
        self._path.unlink(missing_ok=True)  # only the holder of the daemon's lock gets here
        # By its bare name, since the whole path may be longer than an address can be.
        with contextlib.chdir(places.state):
            self.socket.bind(SOCKET_NAME)
        self._path.chmod(0o600)
        self._bound = self._path.stat()
        self.socket.listen(512)

    def withdraw(self) -> None:
        """Let no new caller find the socket. Those who are queued can still be accepted."""
        with contextlib.suppress(OSError):
            if not self.is_inherited and os.path.samestat(self._bound, self._path.stat()):
                self._path.unlink()


@contextlib.contextmanager
def listen(places: Places, inherited: socket.socket | None) -> Iterator[Listener]:
    listener = Listener(places, inherited)
    with listener.socket:
        try:
            yield listener
        finally:
            listener.withdraw()


def peer_uid(connection: socket.socket) -> int:
    if sys.platform == "darwin":
        credentials = connection.getsockopt(0, socket.LOCAL_PEERCRED, 76)  # struct xucred
    else:
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    # The uid is the second field of both structures.
    return int(struct.unpack_from("II", credentials)[1])
