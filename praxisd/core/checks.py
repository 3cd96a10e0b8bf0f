"""One result of `doctor`."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    subject: str
    status: Literal["ok", "note", "fault"]
    detail: str
    remedy: str = ""
