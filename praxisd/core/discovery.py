"""Which files make up a journal."""

import os
from contextlib import suppress
from pathlib import Path

from praxisd.journal.git import repository_of
from praxisd.journal.roles import ROLES, Dialect, Document, Limits, Role
from praxisd.places import Places
from praxisd.settings import DocumentSettings, JournalSettings, Settings

# pulse-null keeps its documents in this subfolder, and SELF.md and the archives above it.
SUBFOLDER = "journal"


def folders_of(root: Path) -> list[Path]:
    """The folders in which a document with a conventional name can appear."""
    return [root, root / SUBFOLDER] + ([root.parent] if root.name == SUBFOLDER else [])


def discover(
    root: Path, journal: JournalSettings | None, settings: Settings, places: Places
) -> list[Document]:
    """One conventional document for each role, whether it exists or not, and the tracked ones."""

    def located(path: str) -> Path:
        return places.expand(path) if path.startswith("~/") else root / path

    listed = {located(given.path): given for given in journal.document} if journal else {}
    ignored = set(map(located, journal.ignore)) if journal else set()
    listings = [_listing(folder) for folder in folders_of(root)]
    repository = repository_of(root)
    documents = []
    for role in ROLES.values():
        path = _conventional(role, root, listings if role.name == "self" else listings[:2])
        if path in ignored or (path in listed and listed[path].role != role.name):
            continue
        given = listed.pop(path, None) or DocumentSettings(path=str(path), role=role.name)
        documents.append(_document(path, given, settings.limits(role.name), settings, repository))
    for path, given in listed.items():
        only_size = Limits(max_bytes=settings.limits(given.role).max_bytes)
        documents.append(_document(path, given, only_size, settings, repository))
    order = list(ROLES)
    return sorted(documents, key=lambda document: order.index(document.role))


def _listing(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder / name for name in os.listdir(folder) if name.lower().endswith(".md"))
    return []


def _conventional(role: Role, root: Path, listings: list[list[Path]]) -> Path:
    for listing in listings:
        for name in role.files:
            found = [path for path in listing if path.name.casefold() == name.casefold()]
            if found:
                return next((path for path in found if path.name == name), found[0])
    names = {name for other in ROLES.values() for name in other.files}
    nested = role.name != "self" and any(path.name in names for path in listings[1])
    return (root / SUBFOLDER if nested else root) / role.files[0]


def _document(
    path: Path, given: DocumentSettings, limits: Limits, settings: Settings, repository: Path | None
) -> Document:
    closed_words = settings.closed_words if given.closed_words is None else given.closed_words
    return Document(
        path=str(path),
        dialect=Dialect(given.role, given.layout, given.level, closed_words),
        limits=given.over(limits),
        auto_archive=given.auto_archive,
        repository=str(repository) if repository and path.is_relative_to(repository) else "",
        links_to=given.links_to,
    )


def archives_of(root: Path) -> Path:
    above = root.parent / "archives"
    return above if root.name == SUBFOLDER and above.is_dir() else root / "archives"
