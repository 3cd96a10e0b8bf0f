"""Taking over from praxis-echo."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from praxisd.errors import SettingsError
from praxisd.hosts.changes import FileChange
from praxisd.hosts.claude import CLAUDE
from praxisd.hosts.hookfile import PRAXIS_ECHO, HookFile
from praxisd.journal.ledger import Flow


class _Pipeline(Struct):
    last_movement: str | None = None
    frozen_session_count: int = 0
    total_graduations: int = 0
    total_dissolutions: int = 0
    total_archival_ops: int = 0


class _State(Struct):
    pipeline: _Pipeline = msgspec.field(default_factory=_Pipeline)


def folders(env: Mapping[str, str]) -> list[Path]:
    """Where it may have been installed, its own variable first."""
    found = (env.get("PRAXIS_ECHO_HOME"), CLAUDE.settings_folder({"HOME": env.get("HOME", "")}))
    return list(
        dict.fromkeys(Path(f).resolve() for f in (*found, CLAUDE.settings_folder(env)) if f)
    )


def plan_removal(env: Mapping[str, str]) -> list[FileChange]:
    """Its rules, and its hooks outside the settings file that ours go into."""
    changes = []
    for folder in folders(env):
        if folder != CLAUDE.settings_folder(env).resolve():
            hooks = HookFile(CLAUDE, folder)
            hooks.replace(PRAXIS_ECHO, {})
            changes += hooks.changes("praxis-echo's hooks taken out", backup=True)
        if (rules := folder / "rules" / "praxis-echo.md").exists():
            changes.append(FileChange(rules, None, "praxis-echo's rules", backup=True))
    return changes


def totals(env: Mapping[str, str]) -> tuple[Path, Flow] | None:
    paths = (folder / "praxis" / "state.json" for folder in folders(env))
    if not (path := next(filter(Path.is_file, paths), None)):
        return None
    try:
        old = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_State).pipeline
        moved = datetime.fromisoformat(old.last_movement).timestamp() if old.last_movement else None
    except ValueError as error:
        raise SettingsError(f"{path} is not valid ({error})") from None
    return path, Flow(
        last_movement=moved,
        graduations=old.total_graduations,
        dissolutions=old.total_dissolutions,
        archival_ops=old.total_archival_ops,
        frozen_sessions=old.frozen_session_count,
    )
