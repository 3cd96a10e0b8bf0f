"""What `doctor` is told about the hosts."""

import json
import re
import sys

from praxisd.clock import Now, zone_named
from praxisd.hosts.checks import check_hosts
from tests.support.hosts import FULL, agent_requests, drive, heard, needs, offline


def checks(user):
    found = check_hosts(user.core, user.env | {"PATH": ""}, Now(user.clock(), zone_named("UTC")))
    return {check.subject: (check.status, check.detail) for check in found}


def test_each_hook_is_shown_with_when_it_last_fired(user):
    user.write(".claude/settings.json", "{}")
    assert checks(user)["Claude Code"][0] == "note"
    user.ok("init")
    assert checks(user)["Claude Code hooks"] == ("note", "never fired")
    user.start()
    user.clock.advance(3 * 3600)
    user.prompt()
    user.restart()
    assert checks(user)["Claude Code"][0] == "ok"
    assert "SessionStart 3 hours ago, UserPromptSubmit just now, PostToolUse never" in str(
        checks(user)
    )


def test_a_hook_with_no_news_writes_nothing(user):
    user.ok("init", "--host", "claude")
    user.start()
    user.prompt()
    before = user.core.database.rows("SELECT total_changes()")
    user.clock.advance(30)
    user.prompt()
    assert user.core.database.rows("SELECT total_changes()") == before


def test_hooks_that_cannot_work_are_faults(user):
    hosts = ("claude", "codex", "cursor", "codebuddy", "gemini", "dsh")
    user.ok("init", *(f"--host={host}" for host in hosts))
    user.edit(".claude/settings.json", "{", '{"disableAllHooks": true,')
    user.edit(".cursor/hooks.json", "sessionEnd", "stop")
    user.edit(".codebuddy/settings.json", "{", "")
    user.edit(".dsh/cordis.patch.yml", "/praxisctl", "/gone/praxisctl")
    user.write(".gemini/GEMINI.md", "")
    causes = {
        "Claude Code": "disableAllHooks",
        "Codex trust": "not trusted",
        "Cursor": "no hook for sessionEnd",
        "CodeBuddy Code": "not valid JSON",
        "Gemini CLI": "rules",
        "DeepSeek Harness": "is gone",
    }
    faults = {name: detail for name, (status, detail) in checks(user).items() if status == "fault"}
    assert faults.keys() == causes.keys()
    assert all(cause in faults[name] for name, cause in causes.items())


@needs("codex")
def test_doctor_agrees_with_codex_about_trust(real):
    def trusted():
        (line,) = re.findall(r".*Codex trust.*", offline(real, "praxisctl", "doctor").stdout)
        return "hooks are trusted" in line

    def pulses():
        return heard(agent_requests(drive("codex", real, ["hello"])), FULL)

    real.ok("init", "--host", "codex")
    real.daemon()
    assert (trusted(), pulses()) == (False, 0)

    # What /hooks does when the user accepts.
    ask = "import json, os; from praxisd.hosts.trust import list_hooks as hooks; "
    listed = offline(real, sys.executable, "-c", ask + "print(json.dumps(hooks(os.environ)))")
    grants = (
        f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
        for hook in json.loads(listed.stdout)["data"][0]["hooks"]
    )
    real.write(".codex/config.toml", "".join(grants))
    assert (trusted(), pulses()) == (True, 1)

    real.write(".codex/hooks.json", real.read(".codex/hooks.json").replace(": 3", ": 2"))
    assert (trusted(), pulses()) == (False, 0)
