"""A record of a journal's counts and entry versions at one moment, as a JSON file."""

from pathlib import Path

from msgspec import json

from praxisd.clock import Now, stamp_at
from praxisd.core.core import Core
from praxisd.core.state import JournalState
from praxisd.files import locked, replace_file
from praxisd.journal.roles import ROLES
from praxisd.journal.source import digest

_KEEP = 200
_FIELDS = {
    "learning_threads": "learning.active",
    "active_thoughts": "thoughts.active",
    "graduated_thoughts": "thoughts.graduated",
    "dissolved_thoughts": "thoughts.dissolved",
    "open_questions": "curiosity.open",
    "explored_questions": "curiosity.explored",
    "reflections_total": "reflections.total",
    "active_policies": "praxis.active",
    "session_log_entries": "log.entries",
}


def document_hashes(state: JournalState) -> dict[str, str]:
    digests = {role: "" for role in ROLES if role != "log"}
    for document in state.present:
        if document.document.role in digests:
            digests[document.document.role] += document.reading.digest
    return {role: digest(joined.encode()) for role, joined in digests.items()}


def save(core: Core, state: JournalState, trigger: str, now: Now) -> tuple[Path, dict[str, object]]:
    core.database.require_writable()
    checkpoint: dict[str, object] = {
        "timestamp": stamp_at(now.time).replace("+00:00", "Z"),
        "trigger": trigger,
        "journal": str(state.root),
        **{field: state.tally.counts[name] for field, name in _FIELDS.items()},
        "document_hashes": document_hashes(state),
        "entries": {r.id: r.digest for document in state.present for r in document.records},
    }
    folder = core.places.state / "checkpoints"
    folder.mkdir(exist_ok=True)
    with locked(folder / ".lock"):
        names = (path.stem.removeprefix("checkpoint-") for path in folder.glob("checkpoint-*.json"))
        numbers = sorted(int(name) for name in names if name.isdecimal())
        path = folder / f"checkpoint-{max(numbers, default=0) + 1:03}.json"
        replace_file(path, json.format(json.encode(checkpoint)) + b"\n")
        for number in numbers[: 1 - _KEEP]:
            (folder / f"checkpoint-{number:03}.json").unlink(missing_ok=True)
    return path, checkpoint
