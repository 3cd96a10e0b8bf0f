"""Gemini CLI."""

from praxisd.hosts.host import Host, Rules, Wiring

GEMINI = Host(
    name="gemini",
    title="Gemini CLI",
    programs=("gemini",),
    folder=".gemini",
    home_variable="GEMINI_CLI_HOME",
    hooks_file="settings.json",
    allows_comments=True,
    off_switch=("hooksConfig.enabled", False),
    rules=Rules("GEMINI.md", shared=True),
    wiring=(
        # Text from here would be glued to the first prompt, and drop it from resumed history.
        Wiring("SessionStart", "pulse", "silent start"),
        Wiring("BeforeAgent", "pulse", "prompt"),
        Wiring("AfterTool", "pulse", "write"),
        # As "auto" it fires before every request, whether or not anything is compacted.
        Wiring("PreCompress", "checkpoint", "compaction", trigger="manual"),
        Wiring("SessionEnd", "review"),
    ),
    timeout=5000,
    write_tools=("write_file", "replace"),
)
