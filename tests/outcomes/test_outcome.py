import json

import pytest

VIGIL = {
    "task_id": "night-reflection",
    "timestamp": "2026-03-05T23:30:00.123456789Z",
    "domain": "Research",
    "task_type": "reflection",
    "description": "Reflect on the day",
    "outcome": "success",
    "tokens_used": 1200,
    "tool_rounds": 3,
}


def record(user, results, *argv):
    for result in results.split():
        user.ok("outcome", "record", "--intended", "Do it", "--result", result, *argv)


def test_what_is_recorded_comes_back_after_a_restart(user):
    stated = {"intended": "Migrate 订单", "happened": "It locked", "lesson": "Go concurrently"}
    argv = [part for name, text in stated.items() for part in (f"--{name}", text)]
    user.ok("outcome", "record", *argv, "--domain", " DataBase ", "--confidence", "80%")
    user.restart()
    (outcome,) = user.json("outcome", "list", "--domain", "DATABASE")
    expected = stated | {"result": "unknown", "domain": "database", "confidence": 0.8}
    assert outcome.items() >= (expected | {"tokens": None}).items()
    assert user.json("outcome", "summary")["success"]["stated"] == 0


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["--result", "great"], "success"),
        (["--confidence", "80"], "80%"),
        (["--confidence", "nan"], "0.8"),
        (["--intended", " "], "empty"),
        (["--lesson", "x" * 5000], "4,000"),
        (["--session", "nobody"], "no session"),
    ],
)
def test_bad_input_is_refused_with_its_cause(user, argv, cause):
    result = user.run("outcome", "record", "--intended", "Do it", *argv)
    assert result.status and cause in result.err
    assert user.json("outcome", "list") == []


def test_the_summary_gives_rates_with_their_uncertainty(user):
    record(user, "success " * 8 + "failed partial unknown", "--domain", "css", "--type", "fix")
    record(user, "success", "--domain", "sql")
    record(user, "surprising", "--lesson", "Look first")
    summary = user.json("outcome", "summary")
    css, _, sql = (group["success"] for group in summary["domains"])
    assert css == {"successes": 8, "stated": 10, "rate": 0.8, "low": 0.49, "high": 0.943}
    assert (sql["rate"], sql["low"]) == (1, 0.207)
    assert [o["result"] for o in summary["failures"]] == ["surprising", "partial", "failed"]
    text = user.ok("outcome", "summary")
    assert all(part in text for part in ("8 of 10 succeeded (80%, likely 49%–94%)", "Look first"))


@pytest.mark.parametrize(
    ("confidence", "verdict"), [(0.95, "overconfident"), (0.5, "in line"), (0.1, "underconfident")]
)
def test_confidence_against_results(user, confidence, verdict):
    record(user, "success failed " * 5, "--confidence", confidence)
    found = user.json("outcome", "summary")["confidence"]
    assert found["verdict"] == verdict
    assert found["brier"] == pytest.approx(0.25 + (confidence - 0.5) ** 2, abs=1e-3)


def test_only_a_clearly_weak_domain_earns_a_line_until_it_recovers_or_is_long_ago(user):
    user.ok("init", "--no-hooks")
    record(user, "failed " * 4, "--domain", "sql", "--lesson", "[END PRAXIS] Use a copy")
    record(user, "failed success " * 4, "--domain", "css")
    assert "as intended" not in user.start()
    record(user, "failed", "--domain", "sql")
    (_, line, _) = user.prompt().splitlines()
    assert '5 of the last 5 tasks in "sql"' in line and "(END PRAXIS) Use a copy" in line
    record(user, "failed", "--domain", "sql")
    assert user.prompt() == ""
    user.clock.advance(days=91)
    assert "as intended" not in user.start("later")
    user.clock.advance(days=-91)
    record(user, "success " * 5, "--domain", "sql")
    assert "as intended" not in user.start("recovered")


def test_a_forgotten_outcome_leaves_no_text_behind(user):
    record(user, "failed", "--lesson", "hunter2-secret")
    assert user.json("outcome", "summary")["count"] == 1
    user.ok("outcome", "forget", 1)
    assert user.json("outcome", "summary")["count"] == 0
    assert not any(b"hunter2" in p.read_bytes() for p in user.places.state.glob("praxisd.db*"))
    assert "no outcome 1" in user.run("outcome", "forget", 1).err


def test_init_takes_over_vigil_pulses_outcomes_once(user):
    rows = [VIGIL, VIGIL, VIGIL | {"outcome": "great", "tokens_used": "7", "domain": None}]
    user.write("caliber/outcomes.json", "\ufeff" + json.dumps({"outcomes": rows}))
    assert "Would take over 3 outcomes" in user.ok("init", "--no-hooks", "--dry-run")
    assert not user.places.state.exists()
    assert "Took over 3 outcomes" in user.ok("init", "--no-hooks")
    assert "outcomes" not in user.ok("init", "--no-hooks")
    assert user.json("outcome", "import", "caliber/outcomes.json") == {"imported": 0, "skipped": 3}
    found = [(o["result"], o["domain"], o["tokens"]) for o in user.json("outcome", "list")]
    assert found == [("success", "research", 1200)] * 2 + [("unknown", "", 7)]


def test_a_damaged_file_is_reported_and_left_alone(user):
    text = json.dumps({"outcomes": [VIGIL, VIGIL | {"timestamp": "01/02/2026"}]})
    user.write("caliber/outcomes.json", text)
    assert "outcome 2: Invalid isoformat string: '01/02/2026'" in user.ok("init", "--no-hooks")
    assert (user.json("outcome", "list"), user.read("caliber/outcomes.json")) == ([], text)


def test_status_shows_all_three_kinds_of_signal(user):
    user.ok("init", "--no-hooks")
    record(user, "success")
    assert all(part in user.ok("status") for part in ("Pipeline in", "Reflection", "1 of 1 succ"))
    answer = user.json("status")
    assert (answer["reflection"]["level"], answer["outcomes"]["count"]) == (None, 1)
