"""Plans what `init` puts into a host, and what `uninstall` takes out."""

import os
import shutil
import sys
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path

from praxisd.hosts.changes import FileChange, writing
from praxisd.hosts.hookfile import OURS, PRAXIS_ECHO, HookFile
from praxisd.hosts.host import Host
from praxisd.journal.roles import Document
from praxisd.text import inert


def is_installed(host: Host, env: Mapping[str, str]) -> bool:
    on_path = shutil.which(host.program, path=env.get("PATH", ""))
    return bool(on_path) or host.settings_folder(env).is_dir()


def is_hooked(host: Host, env: Mapping[str, str]) -> bool:
    return HookFile(host.settings_folder(env) / host.hooks_file).has(OURS)


def client_program(env: Mapping[str, str]) -> str:
    """The absolute path of this `praxisctl`, since a hook does not get the shell's PATH."""
    beside_python = Path(sys.executable).with_name("praxisctl")
    if beside_python.exists():
        return str(beside_python)
    if os.path.basename(sys.argv[0]) == "praxisctl":
        return os.path.abspath(sys.argv[0])
    return shutil.which("praxisctl", path=env.get("PATH")) or "praxisctl"


def plan_install(
    host: Host, env: Mapping[str, str], documents: list[Document], personal: list[Document]
) -> list[FileChange]:
    """`documents` are those of every journal; the rules file names the `personal` ones."""
    folder = host.settings_folder(env)
    hooks = HookFile(folder / host.hooks_file)
    what = f"hooks for {host.title}"
    if hooks.has(PRAXIS_ECHO):
        what += ", in place of praxis-echo's"
        hooks.remove(PRAXIS_ECHO)
    names = (name for d in documents for name in (d.path, os.path.realpath(d.path)))
    hooks.install(host, client_program(env), list(dict.fromkeys(names)))
    changes = [FileChange(hooks.path, hooks.encoded(), what, backup=True)] if hooks.changed else []
    rules = folder / host.rules_file
    return changes + writing(rules, rules_text(personal).encode(), "the agent's rules", backup=True)


def plan_uninstall(host: Host, env: Mapping[str, str]) -> list[FileChange]:
    folder = host.settings_folder(env)
    hooks = HookFile(folder / host.hooks_file)
    hooks.remove(OURS)
    changes = []
    if hooks.changed:
        changes.append(FileChange(hooks.path, hooks.encoded(), f"hooks taken out of {host.title}"))
    if (folder / host.rules_file).exists():
        changes.append(FileChange(folder / host.rules_file, None, "the agent's rules"))
    return changes


def rules_text(personal: list[Document]) -> str:
    listed = [f"- {document.role}: `{inert(document.path, 400)}`" for document in personal]
    documents = "\n".join(listed) or "The pulse names the documents that it reports on."
    template = files("praxisd.hosts").joinpath("rules.md").read_text(encoding="utf-8")
    return template.replace("{documents}", documents)
