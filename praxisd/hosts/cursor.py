"""Cursor. Its prompt event is not documented to reach the model, so news follows tool calls."""

from praxisd.hosts.host import Host, Rules, Wiring

CURSOR = Host(
    name="cursor",
    title="Cursor",
    programs=("cursor", "cursor-agent"),
    folder=".cursor",
    directory_variable="CURSOR_PROJECT_DIR",
    hooks_file="hooks.json",
    hooks_format="flat",
    rules=Rules("rules/praxisd.mdc", front_matter="---\nalwaysApply: true\n---\n\n"),
    wiring=(
        Wiring("sessionStart", "pulse", "start"),
        Wiring("postToolUse", "pulse", "tool"),
        Wiring("preCompact", "checkpoint", "compaction"),
        Wiring("sessionEnd", "review"),
    ),
    envelope=lambda _event, text: {"additional_context": text},
)
