"""Claude Code."""

from praxisd.hosts.host import Host, Rules

CLAUDE = Host(
    name="claude",
    title="Claude Code",
    programs=("claude",),
    folder=".claude",
    folder_variable="CLAUDE_CONFIG_DIR",
    directory_variable="CLAUDE_PROJECT_DIR",
    hooks_file="settings.json",
    off_switch=("disableAllHooks", True),
    rules=Rules("rules/praxisd.md"),
    write_tools=("Write", "Edit"),
    filters_by_path=True,
)
