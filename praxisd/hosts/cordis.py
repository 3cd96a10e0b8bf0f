"""Installing the plugin into DSH, which refuses to start unless its patch file is a YAML list."""

import json
import re
from pathlib import Path

from praxisd.errors import SettingsError
from praxisd.hosts import copies
from praxisd.hosts.blocks import YAML, BlockFile
from praxisd.hosts.changes import FileChange, emptying, writing
from praxisd.hosts.copies import FolderChange

MODULE = Path(__file__).with_name("cordis.mjs")
_FOLDER = "praxisd"
_CONTENT = re.compile(r"^\ufeff?(?!---\s*$)([ \t]*[^\s#\ufeff].*)", re.MULTILINE)
_DOCUMENT_END = re.compile(r"^(?:\.\.\.|---)\s*$", re.MULTILINE)
_EMPTY_LIST = re.compile(r"^(\ufeff?)\[\s*\][ \t]*(\r?\n)?", re.MULTILINE)


def plan_install(patch: Path, program: str, what: str) -> list[FileChange | FolderChange]:
    """DSH gets a copy, so that it still starts after the package is removed."""
    file, folder = BlockFile(patch, YAML), patch.absolute().with_name(_FOLDER)
    file.before = _EMPTY_LIST.sub(r"\1", file.before)
    first = _CONTENT.search(file.theirs)
    if first and (not first[1].startswith("-") or _DOCUMENT_END.search(file.theirs, first.end())):
        raise SettingsError(f'{patch} must be one YAML list, whose items begin a line with "-"')
    plugin = {"id": "praxisd", "name": str(folder / MODULE.name), "config": {"program": program}}
    files = {MODULE.name: MODULE.read_bytes()} | {
        f"skills/{skill}/{name}": data
        for skill, contents in copies.skills().items()
        for name, data in contents.items()
    }
    entry = f"- insert: {json.dumps([plugin], ensure_ascii=False)}"
    return [
        *copies.copying(folder, files, "the plugin and the skills"),
        *writing(patch, file.holding(entry), what, backup=True),
    ]


def plan_uninstall(patch: Path, what: str) -> list[FileChange | FolderChange]:
    file = BlockFile(patch, YAML)
    changes: list[FileChange | FolderChange] = []
    if file.block is not None:
        rest = file.theirs
        if _CONTENT.search(rest):
            changes.append(FileChange(patch, rest.encode(), what))
        else:
            empty = f"{rest.rstrip()}\n[]\n".lstrip().encode()
            changes.append(FileChange(patch, empty, what) if rest else emptying(patch, empty, what))
    return [*changes, *copies.removing(patch.with_name(_FOLDER), "the plugin and the skills")]


def installed_program(patch: Path) -> str | None:
    found = re.search(r'"program": (".*")', BlockFile(patch, YAML).block or "")
    return str(json.loads(found[1])) if found else None
