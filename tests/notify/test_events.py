"""Which events fire and what is sent, under an injected clock and over real HTTP."""

import json
from email.utils import formatdate

import pytest

from praxisd.core import upkeep
from praxisd.core.findings import Alert
from praxisd.notify.courier import Courier
from praxisd.notify.monitor import Monitor
from praxisd.notify.surroundings import Surroundings
from tests.support.users import thoughts

OLD = "Old idea\n**Last touched**: 2026-11-01"


def set_up(user, receiver, *options):
    user.write("THOUGHTS.md", thoughts("Fresh idea"))
    user.ok("init", "--no-hooks", "--no-docs")
    user.ok("notify", "add", receiver.url, *options)
    return receiver.received


def run_for(user, seconds=2):
    """What the daemon does, after time has passed."""
    user.core.part(Monitor).check()
    user.clock.advance(seconds)
    courier = user.core.part(Courier)
    while due := [receiver for receiver, wait in courier.schedule().items() if wait <= 0]:
        courier.attempt(due[0])


def fired(user):
    monitor = user.core.part(Monitor)
    monitor.check()
    return [event.type for event in monitor.events.after(0)]


def outbox_check(user):
    checks = json.loads(user.run("doctor", "--format", "json").out)["checks"]
    return next(check for check in checks if check["subject"] == "outbox")


def test_an_entry_goes_stale_once_by_the_clock_alone_and_across_a_restart(user, receiver):
    set_up(user, receiver.up())
    user.clock.advance(days=7)
    run_for(user)
    assert receiver.received == []
    user.restart()
    for _ in range(3):
        user.clock.advance(days=1)
        run_for(user)
        user.restart()
    (body,) = receiver.bodies
    assert body["type"] == "stale"
    assert body["message"] == 'Stale, untouched for 8 days: "Fresh idea" (~/THOUGHTS.md:5)'
    assert body["time"].startswith("2026-12-09")

    user.edit("THOUGHTS.md", "Fresh idea", "Fresh idea\n\nIt fails only when the cache is cold.")
    run_for(user)
    user.clock.advance(days=8)
    run_for(user)
    assert len({body["id"] for body in receiver.bodies}) == 2


def test_a_burst_is_one_message(user, receiver):
    set_up(user, receiver.up())
    user.configure("roles.thoughts = {soft = 0, hard = 0}")
    entries = [f"Idea {number}\n**Last touched**: 2026-11-01" for number in range(60)]
    for count, seconds in ((30, 0.5), (60, 1)):
        user.write("THOUGHTS.md", thoughts("Fresh idea", *entries[:count]))
        run_for(user, seconds)
    (body,) = receiver.bodies
    assert (body["type"], body["count"], len(body["events"])) == ("stale", 60, 60)
    assert body["message"].startswith("praxisd: 60 stale entries\n")
    assert body["message"].endswith("and 50 more: praxisctl status")


def test_limits_fire_on_the_way_up_only(user, receiver):
    set_up(user, receiver)
    user.configure("roles.thoughts = {soft = 2, hard = 4}")
    for count, events in [(1, 0), (4, 1), (5, 1), (3, 1), (1, 1), (2, 2), (4, 3)]:
        user.write("THOUGHTS.md", thoughts("Fresh idea", *(f"Idea {n}" for n in range(1, count))))
        assert fired(user).count("limit") == events


def test_a_size_budget_fires(user, receiver):
    set_up(user, receiver.up())
    user.configure("roles.thoughts = {max_lines = 5}")
    run_for(user)
    assert receiver.bodies[0]["message"].endswith("over its size budget: 9 lines of 5 lines")


def test_a_freeze_fires_at_most_once_a_day(user, receiver):
    set_up(user, receiver)
    for round_ in range(2):
        user.edit("THOUGHTS.md", "## Graduated", f"### Idea {round_}\n\n## Graduated")
        fired(user)
        for session in range(3):
            user.start(f"{round_}-{session}")
            user.end(f"{round_}-{session}")
        assert fired(user) == ["frozen"]
    user.clock.advance(days=1)
    assert fired(user) == ["frozen", "frozen"]


@pytest.mark.parametrize("meanwhile", [b"", b"\xff\xfe"])
def test_a_file_in_the_middle_of_a_save_neither_ends_nor_repeats_an_event(
    user, receiver, meanwhile
):
    set_up(user, receiver.up())
    text = user.write("THOUGHTS.md", thoughts("Fresh idea", OLD)).read_text()
    assert fired(user) == ["stale"]
    user.write("THOUGHTS.md", meanwhile)
    run_for(user)
    assert "stale" not in [body["type"] for body in receiver.bodies]
    user.write("THOUGHTS.md", text)
    run_for(user)
    assert fired(user).count("stale") == 1
    assert [body["type"] for body in receiver.bodies].count("stale") == 1


def test_the_alerts_of_other_subjects_are_events(user, receiver, monkeypatch):
    set_up(user, receiver.up())
    alert = Alert("lost", "lost:1", "3 entries \x1b[31mwere lost", str(user.home))
    monkeypatch.setattr(upkeep, "alerts", lambda *_: [alert])
    run_for(user)
    run_for(user)
    assert [(b["type"], b["message"]) for b in receiver.bodies] == [
        ("lost", "3 entries [31mwere lost")
    ]


def test_a_folder_that_is_only_watched_notifies_nobody(user, receiver):
    set_up(user, receiver.up())
    user.write("other/THOUGHTS.md", thoughts(OLD))
    assert "Old idea" in user.ok("watch", "--docs", "other", listening=False)
    run_for(user)
    assert receiver.received == []


def test_retries_back_off_keep_their_id_and_leave_out_what_is_no_longer_true(user, receiver):
    set_up(user, receiver.up())
    user.write("THOUGHTS.md", thoughts("Fresh idea", OLD, "Older\n**Last touched**: 2026-10-01"))
    receiver.answers = [(503, {}, b"")] * 3
    attempts = []
    for seconds in (1, 0.9, 0.4, 1.9, 0.6, 3.9):
        run_for(user, seconds)
        attempts.append(len(receiver.received))
    assert attempts == [1, 1, 2, 2, 3, 3]
    assert outbox_check(user)["status"] == "fault"

    user.write("THOUGHTS.md", thoughts("Fresh idea", OLD, dissolved=["Older"]))
    user.restart()
    run_for(user, 0)
    assert len({body["id"] for body in receiver.bodies}) == 1
    assert "Older" in receiver.bodies[-2]["message"]
    assert "Older" not in receiver.bodies[-1]["message"]
    assert outbox_check(user)["status"] == "ok"


@pytest.mark.parametrize("form", ["seconds", "date", "body"])
def test_retry_after_is_honoured_even_across_a_restart(user, receiver, form):
    set_up(user, receiver.up())
    user.write("THOUGHTS.md", thoughts("Fresh idea", OLD))
    receiver.answers = [
        {
            "seconds": (429, {"Retry-After": "120"}, b""),
            "date": (503, {"Retry-After": formatdate(user.clock() + 122, usegmt=True)}, b""),
            "body": (429, {}, b'{"retry_after": 120.5}'),
        }[form]
    ]
    run_for(user)
    user.restart()
    run_for(user, 119)
    assert len(receiver.received) == 1
    run_for(user)
    assert len(receiver.received) == 2


@pytest.mark.parametrize("status", [302, 400, 404])
def test_a_permanent_error_is_given_up_on_and_doctor_says_so(user, receiver, status):
    set_up(user, receiver.up())
    user.write("THOUGHTS.md", thoughts("Fresh idea", OLD))
    receiver.answers = [(status, {"Location": receiver.url}, b"")]
    run_for(user)
    run_for(user, 3600)
    assert len(receiver.received) == 1
    result = user.run("doctor")
    assert result.status == 1
    assert f"it answered {status}" in result.out
    assert "gave up on 1 message" in result.out
    assert "s3cret" not in result.out
    user.ok("notify", "test")
    assert outbox_check(user)["status"] == "ok"


def test_discord_is_left_alone_after_a_404_until_a_test_succeeds(user, receiver):
    set_up(user, receiver.up(), "--kind", "discord")
    user.write("THOUGHTS.md", thoughts("Fresh idea", OLD))
    receiver.answers = [(404, {}, b"")]
    run_for(user)
    run_for(user, 3600)
    assert len(receiver.received) == 1
    user.ok("notify", "test")
    run_for(user)
    assert "Old idea" in receiver.bodies[2]["content"]


def test_each_due_intent_is_posted_to_n8n_by_itself(user, receiver):
    set_up(user, receiver.up(), "--kind", "n8n", "--secret", "hush")
    for topic in ("First", "Second", "Cancelled"):
        user.ok("nudge", topic, "--when", "+30m")
    run_for(user, 1800)
    fired(user)
    user.ok("intents", "cancel", "cancelled")
    run_for(user)
    run_for(user)
    assert [body["intent"] for body in receiver.bodies] == json.loads(
        user.read("intent-queue.json")
    )[:2]
    assert receiver.received[0].headers["X-Praxisd-Secret"] == "hush"


def test_quiet_hours_hold_back_the_desktop_only(user, receiver):
    user.configure('[notify]\nquiet_hours = "22:00-08:00"')
    set_up(user, receiver)
    user.core.part(Surroundings).env = {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={user.home}/bus"}
    user.write("THOUGHTS.md", thoughts("Fresh idea", OLD))
    fired(user)
    for moment, kinds in [("01T23:00", 1), ("02T07:59", 1), ("02T08:00", 2), ("02T21:59", 2)]:
        user.clock.set(f"2026-12-{moment}Z")
        assert len(user.core.part(Courier).schedule()) == kinds


def test_chat_services_get_text_as_text(user, receiver, monkeypatch):
    set_up(user, receiver.up(), "--kind", "slack")
    user.ok("notify", "add", f"{receiver.url}?thread_id=1", "--kind", "discord")
    text = "<!channel> @everyone **a** [b](https://example.com) & " + "é" * 400
    alerts = [Alert("lost", str(number), text, str(user.home)) for number in range(9)]
    monkeypatch.setattr(upkeep, "alerts", lambda *_: alerts)
    run_for(user)
    slack, discord = sorted(receiver.received, key=lambda request: request.path)
    assert "&lt;!channel&gt;" in slack.body["text"]
    assert "<" not in json.dumps(slack.body)
    assert len(slack.body["blocks"][0]["text"]["text"]) <= 3000
    assert discord.path.endswith("?thread_id=1&wait=true")
    assert discord.body["allowed_mentions"] == {"parse": []}
    assert r"\@everyone \*\*a\*\* \[b\](https\://" in discord.body["content"]
    assert len(discord.body["content"]) <= 2000
