"""Codex. A change to a hook's entry revokes its trust, so the entries name no document."""

from praxisd.hosts.host import Host, Rules

CODEX = Host(
    name="codex",
    title="Codex",
    programs=("codex",),
    folder=".codex",
    folder_variable="CODEX_HOME",
    hooks_file="hooks.json",
    rules=Rules("AGENTS.md", shared=True, override="AGENTS.override.md"),
    timeout=3,  # the most that SessionEnd allows
    write_tools=("apply_patch",),
    next_step="Codex skips hooks until you trust them: start it, and review ours with /hooks.",
)
