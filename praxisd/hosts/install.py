"""Plans what `init` puts into a host, and what `uninstall` takes out."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from praxisd.hosts import copies, cordis, rules
from praxisd.hosts.changes import FileChange
from praxisd.hosts.copies import FolderChange
from praxisd.hosts.hookfile import OURS, PRAXIS_ECHO, HookFile
from praxisd.hosts.hooktable import installed_hooks
from praxisd.hosts.host import Host
from praxisd.journal.roles import Document

Change: TypeAlias = FileChange | FolderChange


def host_program(host: Host, env: Mapping[str, str]) -> str | None:
    found = (shutil.which(name, path=env.get("PATH", "")) for name in host.programs)
    return next(filter(None, found), None)


def is_installed(host: Host, env: Mapping[str, str]) -> bool:
    return bool(host_program(host, env)) or host.settings_folder(env).is_dir()


def is_hooked(host: Host, env: Mapping[str, str]) -> bool:
    """A file that does not mention us is not parsed, so its faults are never in our way."""
    path = host.settings_folder(env) / host.hooks_file
    if not path.is_file() or b"praxisctl" not in path.read_bytes():
        return False
    if host.hooks_format == "cordis":
        return bool(cordis.installed_program(path))
    return bool(HookFile(host, host.settings_folder(env)).lines(OURS))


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
) -> list[Change]:
    """`documents` are those of every journal; the rules name the `personal` ones."""
    folder, program = host.settings_folder(env), client_program(env)
    what = f"hooks for {host.title}"
    changes: list[Change] = []
    if host.hooks_format == "cordis":
        changes += cordis.plan_install(folder / host.hooks_file, program, what)
    else:
        hooks = HookFile(host, folder)
        if hooks.lines(PRAXIS_ECHO):
            what += ", in place of praxis-echo's"
            hooks.replace(PRAXIS_ECHO, {})
        names = (name for d in documents for name in (d.path, os.path.realpath(d.path)))
        hooks.replace(OURS, installed_hooks(host, program, list(dict.fromkeys(names))))
        changes += hooks.changes(what, backup=True)
        changes += _plan_skills(folder, copies.skills())
    return [*changes, *rules.plan_install(host, env, personal)]


def plan_uninstall(host: Host, env: Mapping[str, str]) -> list[Change]:
    folder, what = host.settings_folder(env), f"hooks taken out of {host.title}"
    changes: list[Change] = []
    if host.hooks_format == "cordis":
        changes += cordis.plan_uninstall(folder / host.hooks_file, what)
    elif is_hooked(host, env):
        hooks = HookFile(host, folder)
        hooks.replace(OURS, {})
        changes += hooks.changes(what)
    return [*changes, *_plan_skills(folder, {}), *rules.plan_uninstall(host, env)]


def foreign_skills(host: Host, env: Mapping[str, str]) -> list[Path]:
    """The user's own skills that have one of our names. They are left alone."""
    folders = (host.settings_folder(env) / "skills" / name for name in copies.skills())
    return list(filter(copies.is_foreign, folders))


def _plan_skills(settings: Path, wanted: dict[str, dict[str, bytes]]) -> list[FolderChange]:
    changes = []
    for folder in sorted({*settings.glob("skills/*"), *(settings / "skills" / n for n in wanted)}):
        if folder.name not in wanted:
            changes += copies.removing(folder, "a skill")
        elif not copies.is_foreign(folder):
            changes += copies.copying(folder, wanted[folder.name], "a skill")
    return changes
