"""The answering end of the socket protocol (docs/protocol.md)."""

import os
from _socket import socket
from typing import NamedTuple

from praxisctl import CONFIRM, ERR, OUT, PROTOCOL, READ
from praxisd.commands.call import Call
from praxisd.core.core import Core

MAX_REQUEST = 64_000_000
_PATIENCE_SECONDS = 10
_SEND_AT = 1 << 20


class BadRequest(Exception):
    pass


class Request(NamedTuple):
    verb: str
    version: str
    client: str  # the client's own file, which tells one install from another
    cwd: str
    columns: int
    argv: list[str]
    env: dict[str, str]


class Wire:
    """One caller's connection. It blocks, so the daemon gives each a worker thread."""

    def __init__(self, connection: socket) -> None:
        self._connection = connection
        self._received = bytearray()
        self._unsent = bytearray()
        self._patience: float | None = _PATIENCE_SECONDS
        connection.settimeout(self._patience)

    def request(self) -> Request:
        fields = os.fsdecode(self._message()).split("\0")
        try:
            protocol, verb, version, client, cwd, columns, count, *rest = fields
            argv, pairs = rest[: int(count)], rest[int(count) :]
            env = dict(pair.split("=", 1) for pair in pairs)
            request = Request(verb, version, client, cwd, int(columns), argv, env)
        except ValueError:
            raise BadRequest("the request is malformed") from None
        if (
            protocol != PROTOCOL
            or verb not in ("run", "ping", "info", "stop")
            or not os.path.isabs(cwd)
        ):
            raise BadRequest(f"the request is not {PROTOCOL}")
        return request

    def call(self, core: Core, request: Request) -> Call:
        return Call(core, self, request.cwd, request.env, request.columns)

    def wait_for_ever(self) -> None:
        """For a stream, whose reader may pause for as long as it likes."""
        self._patience = None
        self._connection.settimeout(None)

    def write(self, descriptor: int, data: bytes) -> None:
        self._frame(OUT if descriptor == 1 else ERR, data)
        if len(self._unsent) > _SEND_AT:
            self._flush()

    def read(self) -> bytes:
        self.send(READ)
        return self._message()

    def confirm(self) -> bool:
        try:
            self.send(CONFIRM)
            self._message()
        except OSError:
            return False
        return True

    def send(self, kind: int, payload: bytes = b"") -> None:
        self._frame(kind, payload)
        self._flush()

    def _frame(self, kind: int, payload: bytes) -> None:
        self._unsent += bytes([kind]) + len(payload).to_bytes(4)
        self._unsent += payload

    def _flush(self) -> None:
        data, self._unsent = self._unsent, bytearray()
        if len(data) > 4096:
            # A pager reads at its user's pace.
            self._connection.settimeout(None)
        self._connection.sendall(data)
        if len(data) > 4096:
            self._connection.settimeout(self._patience)

    def _message(self) -> bytes:
        length = int.from_bytes(self._take(4))
        if length > MAX_REQUEST:
            raise BadRequest(f"the request is larger than {MAX_REQUEST // 10**6} MB")
        return self._take(length)

    def _take(self, length: int) -> bytes:
        while len(self._received) < length:
            data = self._connection.recv(1 << 16)
            if not data:
                raise ConnectionResetError("the caller has gone")
            self._received += data
        taken = bytes(self._received[:length])
        del self._received[:length]
        return taken
