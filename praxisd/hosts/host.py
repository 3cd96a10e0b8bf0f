"""What we need to know of a host, as data."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from praxisctl import home_folder

# "new context": whatever the model was told before is gone.
Moment: TypeAlias = Literal["start", "new context", "prompt", "write"]


class Event(Struct):
    """The few fields of a hook's input that matter. Prompts and tool output are not kept."""

    hook_event_name: str = ""
    session_id: str | None = None
    cwd: str | None = None
    transcript_path: str | None = None
    source: str | None = None
    trigger: str | None = None
    agent_id: str | None = None


class Wiring(NamedTuple):
    """One of a host's events, and the command that answers it."""

    event: str
    command: Literal["pulse", "checkpoint", "review"]
    moment: Moment | None = None


class Host(NamedTuple):
    name: str
    title: str
    program: str
    folder: str  # under the home folder
    folder_variable: str
    hooks_file: str
    rules_file: str
    wiring: tuple[Wiring, ...]
    write_tools: tuple[str, ...]
    envelope: Callable[[Event, str], object]

    def moment(self, event: Event) -> Moment | None:
        """None for an event whose output would not reach the model."""
        moment = next((w.moment for w in self.wiring if w.event == event.hook_event_name), None)
        return (
            "new context" if moment == "start" and event.source in ("compact", "clear") else moment
        )

    def settings_folder(self, env: Mapping[str, str]) -> Path:
        return Path(env.get(self.folder_variable) or Path(home_folder(env), self.folder))
