"""The archive folder: where its files are, and which entries it holds."""

import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path

from praxisd.core.discovery import archives_of
from praxisd.core.registry import real
from praxisd.errors import DocumentError
from praxisd.files import Signature, signature
from praxisd.journal.git import repository_of
from praxisd.journal.roles import ROLES, RoleName
from praxisd.journal.source import load


def file_for(root: Path, role: RoleName, today: date) -> Path:
    path = archives_of(root) / ROLES[role].archive / f"archive-{today}.md"
    if _leaves_repository(root, path):
        raise DocumentError(f"{path} leads outside this repository, so nothing was archived")
    return path


def files_of(root: Path) -> dict[str, RoleName]:
    """Every Markdown file in the archive, whoever wrote it, with the role of its folder."""
    archives = str(archives_of(root))
    roles = {role.archive: role.name for role in ROLES.values()}
    return {
        os.path.join(folder, name): roles.get(os.path.basename(folder), "reflections")
        for folder, _, names in os.walk(archives)
        for name in sorted(names)
        if name.lower().endswith(".md")
    }


def signatures(paths: Iterable[str]) -> tuple[Signature | object, ...]:
    """Equal to an earlier result only if none of the files has changed."""
    return tuple(signature(path) or object() for path in paths)


def read(root: Path, path: str) -> bytes:
    """Empty if it is missing."""
    if _leaves_repository(root, Path(path)):
        raise DocumentError(f"{path} leads outside this repository")
    try:
        return load(path) or b""
    except DocumentError as error:
        raise DocumentError(f"{path} cannot be read: {error}") from None


def read_if_possible(root: Path, path: str) -> bytes:
    with suppress(DocumentError):
        return read(root, path)
    return b""


def _leaves_repository(root: Path, path: Path) -> bool:
    repository = repository_of(root)
    return repository is not None and not real(path).is_relative_to(repository)
