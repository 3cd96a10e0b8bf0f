"""Continuity in the real Claude Code, against a mock model."""

import pytest

from tests.support.claude import CLAUDE, converse, heard

pytestmark = pytest.mark.skipif(not CLAUDE, reason="set PRAXISD_TEST_HOSTS, as .ci/run does")
SESSION = "0b9f6c1e-5d2a-4c7b-8e31-7a4d9c2f6b10"


def test_a_resumed_and_a_compacted_session_get_their_task_back(installed, real):
    real.ok("init", "--host", "claude")
    (first,) = converse(real, ["hello"], [], "--session-id", SESSION)
    assert heard(first, f"--host claude --conversation-id {SESSION}") == 1
    for skill in (
        "praxis: The Praxis Tutor",
        "praxis-enable:",
        "praxis-disable:",
        "praxis-status:",
    ):
        assert heard(first, skill) == 1

    task = installed.task(conversation=SESSION)
    decision = installed.decision(task)
    installed.write("a.py", "one")
    installed.ok(*installed.upsert("core", "a.py"))
    script = [{"name": "Bash", "input": {"command": "echo two > a.py"}}, "done"]
    requests = converse(real, ["go on", "and now", "/compact", "again"], script, "--continue")
    resumed, during_edit, after_edit, *_, compacted = requests
    for request in (resumed, after_edit, compacted):
        assert heard(request, f"Recovered task: {task}") == 1
        assert heard(request, f"Open decision: {decision}") == 1
    assert [heard(r, "core: a.py (changed)") for r in (during_edit, after_edit, compacted)] == [
        0,
        1,
        1,
    ]
    assert heard(compacted, "[PRAXIS — News]") == 0
    (again,) = converse(real, ["back"], [], "--continue")
    assert (heard(again, f"Recovered task: {task}"), heard(again, f"decision: {decision}")) == (
        1,
        1,
    )
    assert installed.section("core")["status"] == "stale"
    assert installed.state["decisions"]["records"][decision]["status"] == "open"
