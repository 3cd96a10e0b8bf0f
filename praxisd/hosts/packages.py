"""The plugin manifests and catalogues. `python -m praxisd.hosts.packages` writes them again.

This folder is the package of Codex, Cursor, Gemini CLI and DSH. Claude Code and CodeBuddy would
also load Gemini's hooks/hooks.json from it, so their package is the whole repository.
"""

import json
from pathlib import Path

from praxisctl import VERSION
from praxisd.files import replace_file
from praxisd.hosts import HOSTS
from praxisd.hosts.hooktable import packaged_hooks

_HERE = "praxisd/hosts"
_NAME = "praxisd"
_DESCRIPTION = "Looks after the notes, tasks and decisions that AI agents keep. Needs praxisctl."
_ABOUT = {"name": _NAME, "version": VERSION, "description": _DESCRIPTION}
_AUTHOR = {"name": "The praxisd project"}


def _manifest(host: str, here: str) -> dict[str, object]:
    paths = {"skills": f"{here}/skills/", "hooks": f"{here}/hooks/{host}.json"}
    return {**_ABOUT, "author": _AUTHOR, **paths}


def _catalogue(source: str) -> dict[str, object]:
    return {
        "name": _NAME,
        "owner": _AUTHOR,
        "metadata": {"description": _DESCRIPTION},
        "plugins": [{"name": _NAME, "source": source, "description": _DESCRIPTION}],
    }


def package_files() -> dict[str, str]:
    """By path within the repository."""
    hooks = {name: {"hooks": packaged_hooks(host)} for name, host in HOSTS.items()}
    files = {
        ".claude-plugin/marketplace.json": _catalogue("./"),
        ".claude-plugin/plugin.json": _manifest("claude", f"./{_HERE}"),
        f"{_HERE}/hooks/claude.json": hooks["claude"],
        ".codebuddy-plugin/marketplace.json": _catalogue("./"),
        ".codebuddy-plugin/plugin.json": _manifest("codebuddy", f"./{_HERE}"),
        f"{_HERE}/hooks/codebuddy.json": hooks["codebuddy"],
        ".agents/plugins/marketplace.json": {
            "name": _NAME,
            "plugins": [{"name": _NAME, "source": {"source": "local", "path": f"./{_HERE}"}}],
        },
        f"{_HERE}/.codex-plugin/plugin.json": _manifest("codex", "."),
        f"{_HERE}/hooks/codex.json": hooks["codex"],
        ".cursor-plugin/marketplace.json": _catalogue(_HERE),
        f"{_HERE}/.cursor-plugin/plugin.json": _manifest("cursor", "."),
        f"{_HERE}/hooks/cursor.json": {"version": 1, **hooks["cursor"]},
        f"{_HERE}/gemini-extension.json": _ABOUT,
        f"{_HERE}/hooks/hooks.json": hooks["gemini"],
        f"{_HERE}/package.json": {
            **_ABOUT,
            "private": True,
            "type": "module",
            "exports": "./cordis.mjs",
            "files": ["cordis.mjs", "cordis.patch.yml", "skills"],
            "dsh": {"bundle": {"patch": "./cordis.patch.yml"}},
        },
        # Not the id that `init` uses: DSH refuses to start with one id twice.
        f"{_HERE}/cordis.patch.yml": [{"insert": [{"id": f"{_NAME}-package", "name": _NAME}]}],
    }
    return {path: json.dumps(content, indent=2) + "\n" for path, content in files.items()}


if __name__ == "__main__":
    for name, text in package_files().items():
        replace_file(Path(__file__).parents[2] / name, text.encode(), mode=0o666)
