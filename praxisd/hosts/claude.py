"""Claude Code."""

from praxisd.hosts.host import Event, Host, Wiring


def additional_context(event: Event, text: str) -> object:
    return {
        "hookSpecificOutput": {"hookEventName": event.hook_event_name, "additionalContext": text}
    }


CLAUDE = Host(
    name="claude",
    title="Claude Code",
    program="claude",
    folder=".claude",
    folder_variable="CLAUDE_CONFIG_DIR",
    hooks_file="settings.json",
    rules_file="rules/praxisd.md",
    wiring=(
        Wiring("SessionStart", "pulse", "start"),
        Wiring("UserPromptSubmit", "pulse", "prompt"),
        Wiring("PostToolUse", "pulse", "write"),
        Wiring("PreCompact", "checkpoint"),
        Wiring("SessionEnd", "review"),
    ),
    write_tools=("Write", "Edit"),
    envelope=additional_context,
)
