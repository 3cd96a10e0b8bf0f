"""Readings kept on disk for a warm start. Nothing depends on them: a bad one is dropped."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct, msgpack

from praxisd import journal
from praxisd.files import Signature, replace_file
from praxisd.journal.reading import Reading
from praxisd.journal.roles import Dialect
from praxisd.journal.source import digest


class Saved(Struct, frozen=True):
    dialect: Dialect
    signature: Signature | None
    reading: Reading


class Snapshot:
    def __init__(self, state: Path, root: str) -> None:
        self.path = state / "snapshots" / digest(os.fsencode(root))

    def load(self) -> dict[str, Saved]:
        with suppress(OSError, msgspec.DecodeError):
            data = self.path.read_bytes()
            if data[:4] == _seal(data[4:]):
                return msgpack.decode(data[4:], type=dict[str, Saved])
        return {}

    def save(self, documents: dict[str, Saved]) -> None:
        body = msgpack.encode(documents)
        with suppress(OSError):
            # Never bring back a state folder that the user has deleted.
            self.path.parent.mkdir(exist_ok=True)
            replace_file(self.path, _seal(body) + body, durable=False)


def _seal(body: bytes) -> bytes:
    return crc32(body, _reader_build()).to_bytes(4)


@cache
def _reader_build() -> int:
    """Differs when the code that reads documents does, so that its old results are dropped."""
    modules = sorted(Path(journal.__file__).parent.glob("*.py"))
    return crc32(repr([(s.st_size, s.st_mtime_ns) for s in map(os.stat, modules)]).encode())
