"""The user's `config.toml`: its schema, reading it as it changes, and editing it in place."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta, field
from msgspec.structs import replace

from praxisd.errors import SettingsError
from praxisd.files import Signature, locked, replace_file, signature
from praxisd.journal.roles import ROLES, Layout, Limits, RoleName
from praxisd.settings.live import IntentSettings, NotifySettings
from praxisd.settings.signals import SignalSettings
from praxisd.settings.table import Count, Table

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


class LimitSettings(Table, frozen=True, kw_only=True):
    soft: Count | None = None
    hard: Count | None = None
    stale_days: Count | None = None
    keep_days: Count | None = None
    max_bytes: Count | None = None
    max_lines: Count | None = None

    def over(self, limits: Limits) -> Limits:
        given = {name: getattr(self, name) for name in Limits.__struct_fields__}
        return replace(limits, **{name: n for name, n in given.items() if n is not None})


class DocumentSettings(LimitSettings, frozen=True, kw_only=True):
    path: str
    role: RoleName
    layout: Layout | None = None
    level: Annotated[int, Meta(ge=1, le=6)] | None = None
    closed_words: tuple[str, ...] | None = None
    auto_archive: bool = False
    links_to: str = ""


class JournalSettings(Table, frozen=True):
    path: str
    personal: bool = False
    ignore: tuple[str, ...] = ()
    document: tuple[DocumentSettings, ...] = ()


class Settings(Table, frozen=True):
    frozen_after_sessions: Count = 3
    session_idle_minutes: Annotated[int, Meta(ge=1)] = 120
    history_days: Annotated[int, Meta(ge=1)] = 365
    closed_words: tuple[str, ...] | None = None
    roles: dict[RoleName, LimitSettings] = field(default_factory=dict)
    journal: tuple[JournalSettings, ...] = ()
    notify: NotifySettings = NotifySettings()
    intents: IntentSettings = IntentSettings()
    signals: SignalSettings = SignalSettings()

    def limits(self, role: RoleName) -> Limits:
        return self.roles.get(role, LimitSettings()).over(ROLES[role].limits)


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except (OSError, UnicodeDecodeError) as error:
        raise SettingsError(f"cannot read {path}: {error}") from None


def _parse(text: str, path: Path) -> Settings:
    try:
        return msgspec.toml.decode(text, type=Settings) if text else Settings()
    except msgspec.DecodeError as error:
        raise SettingsError(f"{path} is not valid: {error}".replace("`$.", "`")) from None


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._loaded: tuple[Signature | None, str, Settings] = (None, "", Settings())

    def current(self) -> Settings:
        """The settings as they are now; the same object for as long as the text is the same."""
        seen, text, settings = self._loaded
        found = signature(self.path)
        if found is None or found != seen:
            if (new_text := _read(self.path)) != text:
                settings = _parse(new_text, self.path)
            self._loaded = (found, new_text, settings)
        return settings

    def draft(self) -> "TOMLDocument":
        """The file as a document that keeps its comments and spacing when it is changed."""
        import tomlkit

        text = _read(self.path)
        _parse(text, self.path)
        return tomlkit.parse(text)

    def settings_in(self, draft: "TOMLDocument") -> Settings:
        return _parse(draft.as_string(), self.path)

    @contextmanager
    def editing(self) -> Iterator["TOMLDocument"]:
        """Save the changes made to the document, if they leave it valid."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with locked(self.path.with_name(".lock")):
            draft = self.draft()
            before = draft.as_string()
            yield draft
            self.settings_in(draft)
            if (after := draft.as_string()) != before:
                # A table that is removed takes the comments after it along.
                lines = before.splitlines(True)
                lost = [line for line in lines if line.lstrip()[:1] == "#" and line not in after]
                replace_file(self.path, "".join([after, "\n" * bool(lost), *lost]).encode())
