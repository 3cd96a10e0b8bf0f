"""A host's wiring as the JSON that the host reads, for `init` and for the packages alike."""

import re
import shlex

from praxisd.hosts.host import Host

_GLOB = re.compile(r"[\\*?\[\]]")
# A host that was started from the desktop lacks the shell's PATH, and so uv's and pipx's folder.
_ON_PATH = 'PATH="$PATH:$HOME/.local/bin" praxisctl'


def installed_hooks(host: Host, program: str, documents: list[str]) -> dict[str, list[object]]:
    patterns = [_GLOB.sub(r"\\\g<0>", path) for path in documents]
    return _table(host, shlex.quote(program), "", patterns)


def packaged_hooks(host: Host) -> dict[str, list[object]]:
    """A package knows neither where the program is nor which documents there are."""
    return _table(host, _ON_PATH, " --with-rules", ["/**/*.md"])


def _table(
    host: Host, program: str, pulse_options: str, patterns: list[str]
) -> dict[str, list[object]]:
    table: dict[str, list[object]] = {}
    for event, command, moment, trigger in host.wiring:
        options = pulse_options if command == "pulse" else ""
        # With `|| true` the session goes on even after the program is removed.
        line = f"{program} {command} --hook {host.name}{options} || true"
        handler = {"type": "command", "command": line, "timeout": host.timeout}
        if host.hooks_format == "flat":
            table[event] = [{"command": line, "timeout": host.timeout}]
        elif trigger:
            table[event] = [{"matcher": trigger, "hooks": [handler]}]
        elif moment != "write":
            table[event] = [{"hooks": [handler]}]
        elif not host.filters_by_path:
            table[event] = [{"matcher": f"^({'|'.join(host.write_tools)})$", "hooks": [handler]}]
        elif patterns:
            # The host tests `if` before it starts a process. "//" is its root of the file system.
            tests = (f"{tool}(/{pattern})" for pattern in patterns for tool in host.write_tools)
            filtered = [handler | {"if": test} for test in tests]
            table[event] = [{"matcher": "|".join(host.write_tools), "hooks": filtered}]
    return table
