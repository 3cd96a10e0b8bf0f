"""Structured logs that hold no journal text."""

import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import structlog

_MAX_BYTES = 1_000_000


class _Sink:
    """Standard error, and a file that gives way to a new one when it is full."""

    def __init__(self, path: Path | None, to_stderr: bool) -> None:
        self._path = path
        self._to_stderr = to_stderr

    def info(self, line: str) -> None:
        # A full disk or a deleted state folder must not turn into a second failure.
        with suppress(OSError):
            if self._to_stderr:
                print(line, file=sys.stderr, flush=True)
            if self._path is None:
                return
            with open(self._path, "a", encoding="utf-8", opener=_private) as file:
                file.write(line + "\n")
                if file.tell() > _MAX_BYTES:
                    self._path.replace(f"{self._path}.1")

    warning = error = info


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def configure(path: Path | None, *, to_stderr: bool) -> None:
    sink = _Sink(path, to_stderr)
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger("info"),
        logger_factory=lambda *_: sink,
        cache_logger_on_first_use=True,
    )


def failure(error: BaseException) -> dict[str, object]:
    """An exception's type and path, without its message, which may quote a journal or a URL."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = traceback.walk_tb(error.__traceback__)
    return {
        "error": type(error).__name__,
        "errno": getattr(error, "errno", None),
        "where": [f"{Path(frame.f_code.co_filename).name}:{line}" for frame, line in frames],
    }
