"""Which journal a caller means, and changes to the list of journals in the settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from praxisd.errors import PraxisError
from praxisd.places import Places
from praxisd.settings import JournalSettings, Settings

if TYPE_CHECKING:
    from tomlkit import TOMLDocument


def real(path: Path | str) -> Path:
    return Path(os.path.realpath(path))


class Registry:
    """The journals that `init` and `track` have set up."""

    def __init__(self, settings: Settings, places: Places) -> None:
        self.settings = settings
        self.journals: dict[Path, JournalSettings] = {
            real(places.expand(journal.path)): journal for journal in settings.journal
        }
        self.personal = next((r for r, j in self.journals.items() if j.personal), None)
        self._places = places
        self._deepest_first = sorted(
            ((os.path.join(root, ""), root) for root in self.journals), reverse=True
        )

    def holding(self, directory: str) -> Path | None:
        """The nearest journal at or above a directory whose symlinks are resolved."""
        inside = directory + "/"
        return next(
            (root for prefix, root in self._deepest_first if inside.startswith(prefix)), None
        )

    def named(self, docs: str | None, cwd: str, env: Mapping[str, str]) -> Path | None:
        """The journal that `--docs` or the environment names."""
        given = docs or env.get("PRAXIS_ECHO_DOCS")
        if not given:
            return None
        return real(self._places.expand(given) if given[0] == "~" else os.path.join(cwd, given))

    def select(self, docs: str | None, cwd: str, env: Mapping[str, str]) -> Path:
        if root := self.named(docs, cwd, env):
            if root not in self.journals and not root.is_dir():
                raise PraxisError(f"{root} is not a folder; give the folder that holds the journal")
            return root
        return self.holding(cwd) or self.personal or real(self._places.home)

    def covering(self, docs: str | None, cwd: str, env: Mapping[str, str]) -> list[Path]:
        """The journals that a session in `cwd` hears about, the personal one first."""
        named = self.named(docs, cwd, env)
        roots = (named,) if docs else (named or self.personal, self.holding(cwd))
        return list(dict.fromkeys(filter(None, roots)))


def journal_table(draft: "TOMLDocument", root: Path, places: Places) -> Any:
    """The `[[journal]]` table for `root` in a draft of the settings, added if there is none."""
    import tomlkit

    tables = draft.setdefault("journal", tomlkit.aot())
    for table in tables:
        if real(places.expand(table["path"])) == root:
            return table
    tables.append({"path": places.abbreviate(root)})
    return tables[-1]


def document_table(journal: Any, root: Path, file: Path, places: Places) -> Any:
    """The `[[journal.document]]` table for `file`, added if there is none."""
    import tomlkit

    name = name_within(root, file, places)
    tables = journal.setdefault("document", tomlkit.aot())
    for table in tables:
        if table["path"] in (name, str(file)):
            return table
    tables.append({"path": name})
    return tables[-1]


def name_within(root: Path, file: Path, places: Places) -> str:
    return str(file.relative_to(root)) if file.is_relative_to(root) else places.abbreviate(file)
