"""Each host's own payloads, answered in its own format. Cursor's follow its documentation."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.hosts import FULL, NEWS
from tests.support.users import thoughts

PAYLOADS = Path(__file__).with_name("payloads")
TOO_MANY = thoughts(*(f"Idea {n}" for n in range(10)))


def payload(user, name):
    text = (PAYLOADS / f"{name}.json").read_text()
    return text.replace("/home/user", str(user.home)).encode()


def send(user, name, command="pulse", *options, host=None, env=None):
    host = host or name.partition("/")[0]
    out = user.ok(command, "--hook", host, *options, stdin=payload(user, name), env=env)
    return json.loads(out) if out else None


def context(answer):
    return answer["hookSpecificOutput"]["additionalContext"]


@pytest.fixture
def project(user):
    """A journal that only sessions in ~/project hear of."""
    user.write("project/.git/HEAD", "")
    path = user.write("project/ideas.md", thoughts("Idea"))
    user.ok("track", path, "--as", "thoughts", "--limits")
    return path


def test_a_whole_cursor_session_through_the_installed_hooks(real):
    real.write("project/.git/HEAD", "")
    real.ok("init", "--no-docs", "--host", "cursor")
    ideas = real.write("project/ideas.md", thoughts("Idea"))
    real.ok("track", ideas, "--as", "thoughts", "--limits")
    real.daemon()
    hooks = json.loads(real.read(".cursor/hooks.json"))

    def fire(event):
        (entry,) = hooks["hooks"][event]
        options = {"cwd": real.home / ".cursor", "env": real.env, "shell": True}
        stdin = payload(real, f"cursor/{event}")
        out = subprocess.check_output(entry["command"], input=stdin, **options)
        return json.loads(out) if out else None

    assert hooks["version"] == 1
    ((key, first),) = fire("sessionStart").items()
    assert (key, FULL in first, "1 active" in first) == ("additional_context", True, True)
    assert fire("postToolUse") is None
    real.write(ideas, TOO_MANY)
    assert fire("postToolUse")["additional_context"].startswith(NEWS)
    assert fire("preCompact") is None
    assert fire("postToolUse")["additional_context"].startswith(FULL)
    assert fire("sessionEnd") is None
    (session,) = real.json("status", cwd=ideas.parent)["sessions"]
    assert (session["host"], session["deltas"]) == ("cursor", {"thoughts.active": 9})
    assert (real.places.state / "checkpoints/checkpoint-001.json").exists()
    assert real.read(".cursor/rules/praxisd.mdc").startswith("---\nalwaysApply: true\n")


@pytest.mark.parametrize("order", [("claude", "cursor"), ("cursor", "claude")])
def test_cursor_running_claudes_hooks_too_gets_one_pulse(user, project, order):
    first, second = (send(user, "cursor/sessionStart", host=host) for host in order)
    assert (FULL in first["additional_context"], second) == (True, None)


@pytest.mark.parametrize("event", ["beforeSubmitPrompt", "stop"])
def test_no_news_is_spent_on_an_event_that_would_lose_it(user, project, event):
    assert send(user, f"cursor/{event}", host="claude") is None
    assert FULL in send(user, "cursor/postToolUse")["additional_context"]


def test_geminis_pulse_waits_for_the_prompt(user, project):
    assert send(user, "gemini/SessionStart") is None
    assert send(user, "gemini/PreCompress") is None
    assert FULL in context(send(user, "gemini/BeforeAgent"))


def test_only_a_compression_by_hand_begins_a_new_context_in_gemini(user, project):
    send(user, "gemini/BeforeAgent")
    send(user, "gemini/PreCompress", "checkpoint")
    assert send(user, "gemini/BeforeAgent") is None
    by_hand = payload(user, "gemini/PreCompress").replace(b'"auto"', b'"manual"')
    user.ok("checkpoint", "--hook", "gemini", stdin=by_hand)
    assert FULL in context(send(user, "gemini/BeforeAgent"))


def test_codebuddys_start_has_no_directory(user, project):
    env = {"CODEBUDDY_PROJECT_DIR": str(project.parent)}
    assert "ideas.md" in context(send(user, "codebuddy/SessionStart", env=env))


@pytest.mark.parametrize("between", ["PreCompact", "UserPromptSubmit", "time"])
def test_two_installs_give_one_pulse_for_each_compaction(user, project, between):
    assert list(send(user, "codex/SessionStart")) == ["hookSpecificOutput"]
    for _ in range(2):
        if between == "time":
            user.clock.advance(60)
        else:
            send(user, f"codex/{between}", "checkpoint" if between == "PreCompact" else "pulse")
        assert FULL in context(send(user, "codex/SessionStart.compact"))
        user.restart()
        assert send(user, "codex/SessionStart.compact") is None


def test_a_plugin_sends_the_rules_with_a_full_pulse_until_init_installs_them(user, project):
    told = context(send(user, "codex/SessionStart", "pulse", "--with-rules"))
    assert told.index("looked after by praxisd") < told.index(FULL)
    user.write(project, TOO_MANY)
    assert context(send(user, "codex/UserPromptSubmit", "pulse", "--with-rules")).startswith(NEWS)
    user.ok("init", "--no-docs", "--host", "codex")
    told = context(send(user, "codex/SessionStart.compact", "pulse", "--with-rules"))
    assert told.startswith(FULL)
