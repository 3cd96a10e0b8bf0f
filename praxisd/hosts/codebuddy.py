"""CodeBuddy Code."""

from praxisd.hosts.host import Host, Rules

CODEBUDDY = Host(
    name="codebuddy",
    title="CodeBuddy Code",
    programs=("codebuddy",),
    folder=".codebuddy",
    folder_variable="CODEBUDDY_CONFIG_DIR",
    directory_variable="CODEBUDDY_PROJECT_DIR",
    hooks_file="settings.json",
    off_switch=("disableAllHooks", True),
    rules=Rules("rules/praxisd.md"),
    timeout=60,  # a hook that times out costs the user their prompt
    write_tools=("Write", "Edit"),
    filters_by_path=True,
)
