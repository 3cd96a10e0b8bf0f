import pytest

from praxisd.outcomes.stays import Stay, Step, stays_of
from tests.support.journals import Writer
from tests.support.users import thoughts

WRITER = Writer()
TITLES = [WRITER.sentence(5) for _ in range(60)]


@pytest.fixture
def owner(user):
    user.write("THOUGHTS.md", thoughts())
    user.ok("init", "--no-docs", "--no-hooks")
    return user


def live_through(user, days, *, flowing=True):
    """One session a day, with this many live thoughts and this result."""
    for day, (live, result) in enumerate(days):
        first = day if flowing else 0
        user.clock.advance(days=1)
        user.write("THOUGHTS.md", thoughts(*TITLES[first : first + live], dissolved=TITLES[:first]))
        user.ok("status")
        user.start(f"day {day}")
        if result:
            user.ok("outcome", "record", "--intended", "Work", "--result", result)
        user.end(f"day {day}")
    (advice,) = user.json("calibrate")["documents"]
    return advice


def test_too_little_history_is_said_and_changes_nothing(owner):
    before = owner.read(owner.places.config)
    assert live_through(owner, [(12, "success")] * 4)["action"] == "unsure"
    assert "too little history: 4 of the 10" in owner.ok("calibrate", "--apply")
    assert owner.read(owner.places.config) == before


def test_limits_rise_where_pressure_does_no_harm_and_comments_stay(owner):
    owner.configure("# mine\nfrozen_after_sessions = 4  # patience")
    advice = live_through(owner, [(7, "success")] * 12)
    assert (advice["action"], advice["confidence"]) == ("raise", "medium")
    assert "with at least 5 entries, 12 of 12 succeeded" in advice["evidence"][-1]
    before = owner.read(owner.places.config)
    assert "soft 5 → 8" in owner.ok("calibrate", "--apply")
    assert owner.read(owner.places.config).startswith(before)
    assert "approaching" not in owner.ok("status")
    assert owner.json("calibrate")["recommendations"] == []


def test_limits_fall_where_work_went_worse_at_the_time(owner):
    advice = live_through(owner, [(2, "success")] * 8 + [(7, "failed")] * 8)
    assert (advice["action"], advice["recommended"]) == ("lower", {"soft": 5, "hard": 7})


def test_the_same_results_at_other_times_lower_nothing(owner):
    days = [(2, "success"), (2, "failed")] * 4 + [(7, "success"), (7, "failed")] * 4
    assert live_through(owner, days)["action"] == "keep"


@pytest.mark.parametrize(
    ("result", "flowing", "reason"), [(None, False, "nothing leaves"), ("failed", True, "not go")]
)
def test_more_room_is_not_the_cure_for_a_jam(owner, result, flowing, reason):
    advice = live_through(owner, [(11, result)] * 12, flowing=flowing)
    assert advice["action"] == "keep" and reason in advice["reason"]


def test_limits_far_above_use_fall(owner):
    assert live_through(owner, [(1, None)] * 30)["recommended"] == {"soft": 3, "hard": 6}


def test_applying_does_not_register_a_journal(user):
    live_through(user, [(7, "success")] * 12)
    assert "praxisctl init" in user.run("calibrate", "--apply").err
    assert not user.places.config.exists()


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("added a, developed a, promoted b", [("a", 0, 2, "moved", "b"), ("b", 2, None, "", "")]),
        ("added a, vanished a, promoted b", [("a", 0, 1, "moved", "b"), ("b", 2, None, "", "")]),
        ("added a, vanished a, returned a", [("a", 0, None, "", "")]),
        ("added a, closed a done, archived a done", [("a", 0, 1, "closed", "")]),
        ("added a, archived a, returned a", [("a", 0, 1, "archived", ""), ("a", 2, None, "", "")]),
    ],
)
def test_versions_become_stays(steps, expected):
    rows = ([*step.split(), ""][:3] for step in steps.split(", "))
    found = stays_of(Step("id", time, *row) for time, row in enumerate(rows))
    assert found == [Stay("id", *stay) for stay in expected]
