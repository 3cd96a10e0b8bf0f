"""The hook time that a real Claude Code sees in a whole session."""

import json
import statistics
import sys

from tests.benchmarks.bench import SIZES, Row
from tests.support.claude import CLAUDE, converse, write_call

SESSIONS = 15
EVERY_CALL = {"PreToolUse": [{"hooks": [{"type": "command", "command": "/bin/true"}]}]}


def measure_session(bench):
    """10 prompts and 100 tool calls, 3 of them journal writes, against a session with no hooks."""
    if not CLAUDE:
        print("The session needs PRAXISD_TEST_HOSTS; see .ci/run.", file=sys.stderr)
        return
    with bench.user(SIZES["100 KB"]) as user:
        settings = user.home / ".claude/settings.json"
        variants = {
            "none": {},
            "true": EVERY_CALL,
            "ours": json.loads(settings.read_text())["hooks"],
        }
        journal, text = user.home / "SELF.md", "# Self\n"
        script = []
        for prompt in range(10):
            for call in range(10):
                other = user.write(f"project/{prompt}-{call}.txt", "text\n")
                script.append({"name": "Read", "input": {"file_path": str(other)}})
            if prompt % 3 == 2:
                text += f"\n### Trait {prompt}\nPatient.\n"
                script[-1] = write_call(journal, text)
            script.append("done")
        script[0] = {"name": "Read", "input": {"file_path": str(journal)}}

        times = {name: [] for name in variants}
        for _ in range(SESSIONS):
            for name, hooks in variants.items():
                settings.write_text(json.dumps({"hooks": hooks}))
                journal.write_text("# Self\n")
                times[name].append(converse(user, ["go"] * 10, script, everything=True)["seconds"])
        none, true, ours = map(statistics.median, times.values())
        unit = "× `/bin/true` on every tool call"
        yield Row("Hook time in a Claude Code session", (ours - none) / (true - none), 0.5, unit)
