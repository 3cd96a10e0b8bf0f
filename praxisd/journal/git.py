"""What git knows about a document."""

import os
import subprocess
from pathlib import Path

from praxisd.errors import DocumentError
from praxisd.journal.facts import substance
from praxisd.journal.reading import read
from praxisd.journal.roles import Dialect

_TIMEOUT = 10
_NOTHING = substance("")


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def run(folder: Path, *arguments: str) -> bytes | None:
    """The output of a git command, or None if it fails.

    Callers use only commands that run no filter or hook, since a repository can configure those.
    """
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
    command = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None


def last_changes(path: str, dialect: Dialect) -> dict[str, float]:
    """When each committed entry last had a line written, by the entry's substance."""
    file = Path(path).resolve()
    if not repository_of(file.parent):
        return {}
    blame = run(
        file.parent, "blame", "--no-textconv", "--porcelain", "-wM", "HEAD", "--", file.name
    )
    if not blame:
        return {}
    commit_times: dict[bytes, float] = {}
    lines: list[tuple[bytes, float]] = []
    commit = b""
    for row in blame.split(b"\n"):
        if row.startswith(b"\t"):
            lines += ((line, commit_times[commit]) for line in (row[1:] + b"\n").splitlines())
            commit = b""
        elif not commit:
            commit = row.partition(b" ")[0]
        elif row.startswith(b"author-time "):
            commit_times[commit] = float(row.split()[1])
    try:
        committed = read(b"\n".join(line for line, _ in lines), dialect)
    except (UnicodeDecodeError, DocumentError):
        return {}

    def last_change(span: list[tuple[bytes, float]]) -> float:
        newest_first = sorted(span, key=lambda pair: -pair[1])
        written = (time for line, time in newest_first if substance(line.decode()) != _NOTHING)
        return next(written, span[0][1])

    return {e.facts.substance: last_change(lines[e.first : e.stop]) for e in committed.entries}
