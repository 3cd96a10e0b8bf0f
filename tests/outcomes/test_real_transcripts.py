"""Each real host's agent records an outcome from its own shell, against a mock model."""

import json

from tests.support.hosts import drive, each
from tests.support.users import BIN

RECORD = f"{BIN}/praxisctl outcome record --intended Tidy --result success"
SHELLS = {
    "claude": ("Bash", "command", ["--allowedTools=Bash"]),
    "codebuddy": ("Bash", "command", ["--allowedTools=Bash"]),
    "codex": (
        "exec_command",
        "cmd",
        ["--dangerously-bypass-hook-trust", "--config=sandbox_workspace_write.network_access=true"],
    ),
    "gemini": ("run_shell_command", "command", []),
}
OUTPUT_TOKENS_OF_A_REPLY = 7


@each(*SHELLS)
def test_the_cost_comes_by_itself(real, host):
    gemini = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    real.write(".gemini/settings.json", json.dumps(gemini))
    real.ok("init", "--host", host)
    real.daemon()
    tool, field, arguments = SHELLS[host]
    script = [{"name": tool, "input": {field: command}} for command in ("echo one", RECORD)]
    drive(host, real, ["work"], script, *arguments)
    (session,) = real.json("status")["sessions"]
    # CodeBuddy sends no end event without a terminal.
    real.end(session["id"])
    (outcome,) = real.json("outcome", "list")
    assert (outcome["session"], outcome["tool_rounds"]) == (session["id"], 2)
    assert outcome["output_tokens"] == 3 * OUTPUT_TOKENS_OF_A_REPLY
