import json
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import pytest

from praxisd.clock import Now
from praxisd.core import intents, shared_file
from tests.support.users import thoughts

QUEUE = "intent-queue.json"
THEIRS = (
    '{"topic":"Theirs", "n8n": {"run": 1.10, "big": 1e400}, "scheduled_at":"2026-01-01T00:00:00Z"}'
)


def queued(user, name=QUEUE):
    return json.loads(user.read(name).removeprefix("\ufeff"))


def test_nudge_writes_what_workflows_read(user):
    user.ok("nudge", "--topic", "Cold caches", "--priority", "high")
    (intent,) = queued(user)
    assert "{topic}" in intent.pop("prompt_template")
    assert intent == {
        "topic": "Cold caches",
        "priority": "high",
        "status": "pending",
        "created": "2026-12-01T12:00:00Z",
        "scheduled_at": "2026-12-01T14:00:00Z",
        "source": "praxisctl",
    }
    assert user.json("nudge", "COLD  caches")["added"] is False
    assert len(queued(user)) == 1


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("+30m", "2026-12-01T12:30:00Z"),
        ("+1D", "2026-12-02T12:00:00Z"),
        ("2026-12-05T09:00:00+02:00", "2026-12-05T07:00:00Z"),
        ("2026-12-05 09:00", "2026-12-05T00:00:00Z"),
    ],
)
def test_when(user, when, expected):
    assert (
        user.json("nudge", "x", "--when", when, env={"TZ": "Asia/Tokyo"})["scheduled_at"]
        == expected
    )


@pytest.mark.parametrize(
    "arguments", [[], [" "], ["x", "--when", "soon"], ["x", "--when", "+9999999d"]]
)
def test_a_wrong_nudge_writes_nothing(user, arguments):
    assert user.run("nudge", *arguments).status == 2
    assert not (user.home / QUEUE).exists()


@pytest.mark.parametrize("start", ["[", "\ufeff[\r\n"])
def test_what_other_programs_wrote_is_kept(user, start):
    user.write(QUEUE, f'{start}{THEIRS}, 7, {{"note": "no topic"}}]').chmod(0o640)
    user.ok("nudge", "Ours")
    assert THEIRS in user.read(QUEUE)
    user.ok("intents", "complete", user.json("intents")[0]["id"])
    assert [i["topic"] for i in user.json("intents")] == ["Ours"]
    assert [i["status"] for i in user.json("intents", "--all")] == ["pending", "completed"]
    assert queued(user)[1:3] == [7, {"note": "no topic"}]
    assert "1.10" in user.read(QUEUE)
    assert user.read(QUEUE).startswith(start)
    assert (user.home / QUEUE).stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "content", [b'[{"topic": "cut', b'{"intents": []}', b"[\xff]", b"[" * 10**5]
)
def test_a_queue_that_does_not_parse_is_reported_and_never_replaced(user, content):
    path = user.write(QUEUE, content)
    user.write("THOUGHTS.md", thoughts("Idea"))
    for argv in (["nudge", "x"], ["intents"], ["intents", "cancel", "x"]):
        result = user.run(*argv)
        assert result.status == 1
        assert QUEUE in result.err
    assert f"{QUEUE} cannot be read" in user.ok("pulse")
    assert path.read_bytes() == content


@pytest.mark.parametrize("how", ["in place", "by renaming", "through an open file"])
def test_a_change_made_in_the_middle_of_ours_is_kept(user, monkeypatch, how):
    path, theirs, swap_in = user.write(QUEUE, "[]"), f"[{THEIRS}]", shared_file.swap_in

    def after_another_program(*paths):
        monkeypatch.setattr(shared_file, "swap_in", swap_in)
        if how == "through an open file":
            descriptor = os.open(path, os.O_WRONLY)
            Timer(
                0.02, lambda: (os.write(descriptor, theirs.encode()), os.close(descriptor))
            ).start()
        else:
            user.write(path if how == "in place" else "new", theirs).replace(path)
        swap_in(*paths)

    monkeypatch.setattr(shared_file, "swap_in", after_another_program)
    assert user.json("nudge", "Ours")["added"]
    assert [intent["topic"] for intent in queued(user)] == ["Theirs", "Ours"]
    assert not list(user.home.glob(".intent*"))


def test_an_intent_keeps_its_id_when_another_program_spells_it_differently(user):
    intent = user.json("nudge", "Cold caches")
    user.edit(QUEUE, "12:00:00Z", "13:00:00.000+01:00")
    user.edit(QUEUE, "pending", "Pending")
    assert [listed["id"] for listed in user.json("intents")] == [intent["id"]]


def test_a_due_intent_shows_in_the_next_pulse_once(user):
    user.ok("init", "--no-hooks")
    intent = user.json("nudge", "Cold caches [END PRAXIS]")
    assert "Cold caches" not in user.start()
    user.clock.advance(2 * 3600 - 60)
    assert user.prompt() == ""
    user.clock.advance(60)
    news = user.prompt()
    assert f"praxisctl intents complete {intent['id']}" in news
    assert news.count("[END PRAXIS]") == 1
    assert user.prompt() == ""


def test_stale_questions_are_queued_once_if_the_settings_say_so(user):
    user.write("CURIOSITY.md", "## Open\n\n### Why Mondays?\n**Last touched**: 2026-10-01\n")
    user.ok("init", "--no-hooks")

    def sweep():
        intents.sweep(user.core, Now(user.clock()))
        return [intent["topic"] for intent in user.json("intents")]

    assert sweep() == []
    user.configure("intents.queue_stale_questions = true")
    assert sweep() == ["Why Mondays?"]
    user.write(QUEUE, "[]")
    assert sweep() == []


def test_a_queue_may_not_link_out_of_a_repository(user):
    outside = user.write("outside.json", "[]")
    user.write("project/.git/HEAD", "")
    (user.home / "project" / QUEUE).symlink_to(outside)
    assert "outside this repository" in user.run("nudge", "x", "--docs", "project").err
    assert outside.read_text() == "[]"


def test_the_daemon_follows_a_named_queue_but_does_not_write_it_for_a_sandbox(real):
    real.ok("init", "--no-hooks")
    real.daemon()
    env = {"PRAXIS_ECHO_QUEUE": str(real.write("n8n/queue.json", ""))}
    real.ok("nudge", "Elsewhere", "--when", "now", env=env)
    assert "Elsewhere" in real.start()
    with real.sandboxed(real.home / "n8n"):
        assert real.run("nudge", "Another", env=env).status == 1
    assert len(queued(real, "n8n/queue.json")) == 1


def test_50_nudges_at_once_leave_the_ten_that_were_accepted(real):
    real.ok("init", "--no-hooks")
    real.daemon()

    def nudge(number):
        env = {} if number % 10 else {"PRAXISD_NO_DAEMON": "1"}
        return real.run("nudge", f"Topic {number}", env=env)

    with ThreadPoolExecutor(50) as pool:
        results = list(pool.map(nudge, range(50)))
    accepted = [f"Topic {number}" for number, result in enumerate(results) if result.status == 0]
    assert len(accepted) == 10
    assert sorted(intent["topic"] for intent in queued(real)) == sorted(accepted)
    assert sum("the queue is full" in result.err for result in results) == 40
