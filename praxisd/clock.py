"""Time as the user lives it: an injected clock, and days in their own zone."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, tzinfo
from typing import NamedTuple, TypeAlias
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

Clock: TypeAlias = Callable[[], float]

# ISO 8601: a calendar day ("2026-11-02"), or an instant with its offset.
Stamp: TypeAlias = str


class Now(NamedTuple):
    time: float
    zone: tzinfo | None = None  # None is this process's local time

    @property
    def today(self) -> date:
        return self.day_at(self.time)

    def day_at(self, time: float) -> date:
        return datetime.fromtimestamp(time, self.zone).date()

    def day_of(self, stamp: Stamp) -> date:
        if "T" not in stamp:
            return date.fromisoformat(stamp)
        return datetime.fromisoformat(stamp).astimezone(self.zone).date()

    def days_since(self, stamp: Stamp) -> int:
        return max(0, (self.today - self.day_of(stamp)).days)


def stamp_at(time: float) -> Stamp:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="seconds")


def zone_named(tz: str | None) -> tzinfo | None:
    """The zone that a `TZ` variable names. A POSIX rule is left to the C library."""
    if tz:
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(tz.removeprefix(":"))
    return None
