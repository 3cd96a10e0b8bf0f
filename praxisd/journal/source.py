"""A document's bytes as clean lines, with the way back from a line to its bytes."""

import os
import re
import shlex
import stat
from array import array
from hashlib import sha256
from itertools import accumulate

from praxisd.errors import DocumentError

MAX_BYTES = 16_000_000

# Characters that editors put where the writer sees a space, or nothing.
_LOOKALIKES = {"\u00a0": " ", "\u202f": " ", "\u3000": " ", "\ufeff": "", "\u200b": ""}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=[\w\"'-]+ *[:=])(?:.*\n){1,200}?\1 *(?=\n|\Z)")


class Source:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offsets = array("I", accumulate(map(len, data.splitlines(True)), initial=0))
        if data.startswith(b"\xef\xbb\xbf"):
            self.offsets[0] = 3
        text = data.decode()
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        for lookalike, meant in _LOOKALIKES.items():
            text = text.replace(lookalike, meant)
        if "\x1b" in text:
            text = _COLOUR_CODE.sub("", text)
        if front_matter := _FRONT_MATTER.match(text):
            text = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
        self.lines = text.split("\n")[: len(self.offsets) - 1]

    def text(self, first: int, stop: int) -> str:
        return "\n".join(self.lines[first:stop])


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def load(path: str) -> bytes | None:
    """The bytes of a document that is within the limits, or None if there is no such file."""
    try:
        # Without O_NONBLOCK, opening a named pipe would wait for ever.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as f:
            status = os.fstat(f.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise DocumentError("it is not a regular file")
            if status.st_size > MAX_BYTES:
                raise DocumentError(f"it is larger than {MAX_BYTES // 10**6} MB; split it")
            data = f.read()
        data.decode()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise DocumentError(f"it cannot be opened ({error.strerror})") from None
    except UnicodeDecodeError as error:
        raise _not_utf8(path, error.object, error.start) from None
    if b"\0" in data:
        raise _not_utf8(path, data, data.index(0))
    return data


def _not_utf8(path: str, data: bytes, position: int) -> DocumentError:
    line = data.count(b"\n", 0, position) + 1
    name = shlex.quote(os.path.basename(path))
    return DocumentError(
        f"line {line} is not UTF-8 text; save it as UTF-8, or convert it with "
        f"`iconv -f ENCODING -t UTF-8 {name}`"
    )
