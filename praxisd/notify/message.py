"""One notification, and the ways in which sending it can fail."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Raw, json

from praxisd.clock import stamp_at
from praxisd.store.events import Condition, Event
from praxisd.text import counted

_MOST_LINES = 10
_MOST_EVENTS = 1000
_NOUNS = {
    "reflection": ("change in reflection", "changes in reflection"),
    "stale": ("stale entry", "stale entries"),
    "limit": ("limit reached", "limits reached"),
    "size": ("document over budget", "documents over budget"),
    "frozen": ("frozen pipeline", ""),
    "intent": ("intent due", "intents due"),
    "lost": ("loss of entries", "losses of entries"),
    "archived": ("archive run", ""),
    "section_stale": ("stale project note", ""),
    "project_broken": ("unreadable project", ""),
    "test": ("test notification", ""),
}


class Undelivered(Exception):
    """Its text is shown and logged, so it never holds a URL."""

    def __init__(
        self, cause: str, *, permanent: bool = False, halt: bool = False, retry_after: float = 0
    ) -> None:
        super().__init__(cause)
        self.permanent = permanent  # this message will never be taken
        self.halt = halt  # nor any other
        self.retry_after = retry_after


class Notice(NamedTuple):
    """An event, with its condition as it is now if it is still true."""

    event: Event
    condition: Condition | None = None

    @property
    def text(self) -> str:
        return (self.condition or self.event).message

    def as_json(self) -> dict[str, object]:
        event, intent = self.event, self.condition and self.condition.intent
        return {
            "id": event.id,
            "type": event.type,
            "time": stamp_at(event.time),
            "message": self.text,
            "source": event.source,
            **({"intent": Raw(json.format(intent, indent=-1))} if intent else {}),
        }


class Message(NamedTuple):
    id: str
    notices: list[Notice]

    @property
    def title(self) -> str:
        types = Counter(notice.event.type for notice in self.notices)
        return "praxisd: " + ", ".join(
            counted(number, *_NOUNS.get(kind, (f"{kind.replace('_', ' ')} notice", "")))
            for kind, number in types.items()
        )

    def body(self, room: int = 3000, escape: Callable[[str], str] = str) -> str:
        """As many whole lines as fit in `room` bytes. Staleness, being the bulk, comes last."""
        lines = []
        for notice in sorted(self.notices, key=lambda n: n.event.type == "stale")[:_MOST_LINES]:
            line = escape(notice.text)
            if (room := room - len(line.encode()) - 1) < 0:
                break
            lines.append(line)
        if left := len(self.notices) - len(lines):
            lines.append(f"… and {left:,} more: praxisctl status")
        return "\n".join(lines)

    def as_json(self) -> dict[str, object]:
        first = self.notices[0].as_json()
        if len(self.notices) == 1:
            return {**first, "id": self.id}
        types = {notice.event.type for notice in self.notices}
        return {
            "id": self.id,
            "type": types.pop() if len(types) == 1 else "digest",
            "time": first["time"],
            "message": f"{self.title}\n{self.body()}",
            "count": len(self.notices),
            "events": [notice.as_json() for notice in self.notices[:_MOST_EVENTS]],
        }
