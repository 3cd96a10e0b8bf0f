"""The agent's rules: their text, and their place in each host."""

import re
from collections.abc import Mapping
from pathlib import Path

from praxisd.hosts.blocks import MARKDOWN, BlockFile
from praxisd.hosts.changes import FileChange, emptying, writing
from praxisd.hosts.host import Host
from praxisd.journal.roles import Document
from praxisd.text import inert

_GENERATED = re.compile(r"- \w+: `.*`|<!-- praxisd.*-->")
_WHAT = "the agent's rules"


def rules_text(personal: list[Document]) -> str:
    listed = [f"- {document.role}: `{inert(document.path, 400)}`" for document in personal]
    documents = "\n".join(listed) or "The pulse names the documents that it reports on."
    template = Path(__file__).with_name("rules.md").read_text(encoding="utf-8")
    return template.replace("{documents}", documents)


def has_rules(host: Host, env: Mapping[str, str]) -> bool:
    path = _file_in_use(host, env)
    marker = MARKDOWN.format("start").encode() if host.rules.shared else b""
    return path.is_file() and marker in path.read_bytes()


def plan_install(host: Host, env: Mapping[str, str], personal: list[Document]) -> list[FileChange]:
    path, text = _file_in_use(host, env), host.rules.front_matter + rules_text(personal)
    if not host.rules.shared:
        return writing(path, text.encode(), _WHAT, backup=_is_edited(host, path))
    file = BlockFile(path, MARKDOWN)
    return writing(
        path, file.holding(text), _WHAT, backup=file.block is None or _is_edited(host, path)
    )


def plan_uninstall(host: Host, env: Mapping[str, str]) -> list[FileChange]:
    changes = []
    for path in filter(Path.is_file, _files(host, env)):
        if not host.rules.shared:
            changes.append(FileChange(path, None, _WHAT, _is_edited(host, path)))
        elif (file := BlockFile(path, MARKDOWN)).block is not None:
            rest, what = file.theirs.encode(), f"{_WHAT} taken out"
            change = FileChange(path, rest, what) if rest else emptying(path, b"", what)
            changes.append(change._replace(backup=_is_edited(host, path)))
    return changes


def _is_edited(host: Host, path: Path) -> bool:
    """Whether our rules there have a line that we would not have written."""
    if not path.is_file():
        return False
    text = (
        BlockFile(path, MARKDOWN).block if host.rules.shared else path.read_text("utf-8", "replace")
    )
    ours = (host.rules.front_matter + rules_text([]) + "\n").splitlines()
    lines = set((text or "").splitlines()).difference(ours)
    return not all(_GENERATED.fullmatch(line) for line in lines)


def _files(host: Host, env: Mapping[str, str]) -> list[Path]:
    folder = host.settings_folder(env)
    return [folder / name for name in (host.rules.override, host.rules.file) if name]


def _file_in_use(host: Host, env: Mapping[str, str]) -> Path:
    files = _files(host, env)
    return next((path for path in files if path.is_file() and path.stat().st_size), files[-1])
