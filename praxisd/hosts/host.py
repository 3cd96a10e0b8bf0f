"""What we need to know of a host, as data."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from praxisctl import home_folder

Moment: TypeAlias = Literal[
    "start",
    "prompt",
    "write",  # after one of the host's `write_tools`
    "tool",  # after any tool
    "silent start",  # the host would lose what we said, so the pulse waits for the prompt
    "compaction",  # the host will not say when it is over, so the context is forgotten now
]


class Event(Struct):
    """The few fields of a hook's input that matter. Prompts and tool output are not kept."""

    hook_event_name: str = ""
    session_id: str | None = None
    conversation_id: str | None = None
    cwd: str | None = None
    workspace_roots: list[str] | None = None
    transcript_path: str | None = None
    source: str | None = None
    trigger: str | None = None
    agent_id: str | None = None
    cursor_version: str | None = None

    @property
    def begins_context(self) -> bool:
        """Whatever the model was told before is gone."""
        return self.source in ("compact", "clear")


class Wiring(NamedTuple):
    """One of a host's events, and the command that answers it."""

    event: str
    command: Literal["pulse", "checkpoint", "review"]
    moment: Moment | None = None
    trigger: str = ""  # only when the event has this cause


COMMON_WIRING = (
    Wiring("SessionStart", "pulse", "start"),
    Wiring("UserPromptSubmit", "pulse", "prompt"),
    Wiring("PostToolUse", "pulse", "write"),
    Wiring("PreCompact", "checkpoint"),
    Wiring("SessionEnd", "review"),
)


def common_envelope(event: Event, text: str) -> object:
    return {
        "hookSpecificOutput": {"hookEventName": event.hook_event_name, "additionalContext": text}
    }


class Rules(NamedTuple):
    """Where a host reads standing instructions."""

    file: str
    shared: bool = False  # the user writes here too, so ours are a marked block
    override: str = ""  # a file that the host reads instead, if it exists
    front_matter: str = ""


class Host(NamedTuple):
    name: str
    title: str
    programs: tuple[str, ...]
    folder: str  # under the home folder
    hooks_file: str
    rules: Rules
    folder_variable: str = ""
    home_variable: str = ""
    directory_variable: str = ""  # names the project, for an event that does not
    hooks_format: Literal["groups", "flat", "cordis"] = "groups"
    allows_comments: bool = False
    off_switch: tuple[str, bool] | None = None  # the setting, and its value, that stops all hooks
    wiring: tuple[Wiring, ...] = COMMON_WIRING
    envelope: Callable[[Event, str], object] = common_envelope
    timeout: int = 5  # in the host's own unit
    write_tools: tuple[str, ...] = ()
    filters_by_path: bool = False
    next_step: str = ""  # what only the user may do, once the hooks are in place

    def moment(self, event: Event) -> Moment | None:
        """None for an event whose output would not reach the model."""
        named = (w for w in self.wiring if w.event == event.hook_event_name)
        return next((w.moment for w in named if w.trigger in ("", event.trigger)), None)

    def settings_folder(self, env: Mapping[str, str]) -> Path:
        home = env.get(self.home_variable) or home_folder(env)
        return Path(env.get(self.folder_variable) or Path(home, self.folder))
