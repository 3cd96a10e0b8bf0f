"""States as Praxis writes them."""

import json

import pytest

from tests.support.projects import SAMPLES

REMINDERS, DUE_DATE = "task_1f6a8c20d94be735", "decision_14c7e9a2b05d3f68"


@pytest.mark.parametrize("name", ["minimal", "tasks", "full"])
def test_a_sample_opens_and_survives_a_write_byte_for_byte(fresh, name):
    original = (SAMPLES / f"{name}.state.json").read_text()
    fresh.sample(name)
    state = json.loads(original)
    assert fresh.ok("status") == {
        "ok": True,
        "project_root": str(fresh.root),
        "active": True,
        "state": state,
    }
    fresh.ok("disable")
    fresh.ok("enable")
    before, after = (f'"revision": {state["revision"] + n}, "tasks"' for n in (0, 2))
    assert fresh.file.read_text() == original.replace(before, after)


def test_unknown_keys_survive_at_every_level(fresh):
    state = fresh.sample("full").state
    sections = state["project_model"]["sections"]
    extra = {"big": 10**30, "half a pair": "\ud83d", "nested": [1.5, None, {"é": True}]}
    places = [
        lambda s: s,
        lambda s: s["tasks"][REMINDERS],
        lambda s: s["decisions"],
        lambda s: s["decisions"]["records"][DUE_DATE],
        lambda s: s["project_model"],
        lambda s: s["project_model"]["sections"]["storage"],
        lambda s: s["project_model"]["sections"]["storage"]["evidence"][0],
        lambda s: s["project_model"]["sections"]["export"]["stale_reasons"][0],
    ]
    for place in places:
        place(state)["theirs"] = extra
    fresh.store(state)
    fresh.write("README.md", "changed")
    fresh.write("seedbank/export.py", "changed")
    fresh.ok("map-check")
    fresh.ok("task-update", *fresh.revision, "--task-id", REMINDERS, "--stage", "design")
    fresh.ok("decision-select", *fresh.at(DUE_DATE), "--selected-decision", "Store it.")
    fresh.ok(*fresh.upsert("backups"))
    assert [place(fresh.state)["theirs"] for place in places] == [extra] * len(places)
    assert fresh.section("storage")["status"] == "stale" != sections["storage"]["status"]


def test_a_scan_of_the_full_sample_writes_nothing(fresh):
    before = fresh.sample("full").files()
    reply = fresh.ok("map-check")
    assert reply["project_model"]["stale_sections"] == ["export"]
    assert reply["project_model"]["render_required"]
    assert [(s["id"], s["matches_again"]) for s in reply["stale_evidence"]] == [("export", True)]
    assert "seedbank/export.py (changed), but the bytes match again" in fresh.start()
    assert fresh.files() == before


def test_the_recovery_snapshot_of_the_full_sample(fresh):
    fresh.sample("full")
    reply = fresh.ok("recovery-status", "--host", "codex", "--conversation-id", "conv-303")
    task = {"id": REMINDERS, "host": "codex", "stage": "awaiting_decision", "status": "active"}
    decision = {"id": DUE_DATE, "task_id": REMINDERS, "class": "engineering", "status": "open"}
    assert reply["recovery"] == {
        "initialized": True,
        "enabled": True,
        "revision": 29,
        "task_resolution": {
            "kind": "exact",
            "task": task | {"conversation_id": "conv-303", "title": "Overdue reminders"},
            "candidates": [],
        },
        "open_decisions": [decision | {"title": "Who owns the due date", "revision": 0}],
        "blocked_scopes": ["loan table", "reminder schedule"],
        "project_model": {"stale_sections": ["export"], "unknown_sections": ["backups"]},
    }


@pytest.mark.parametrize(
    ("sample", "argv", "kind", "candidates"),
    [
        ("minimal", ["codex"], "none", 0),
        ("full", ["claude", "--conversation-id", "conv-303"], "candidate", 0),
        ("tasks", ["codebuddy", "--conversation-id", "conv-202"], "exact", 0),
        ("tasks", ["cursor"], "candidate_ambiguous", 3),
        ("tasks", ["dsh", "--conversation-id", "agent-7"], "candidate_ambiguous", 3),
    ],
)
def test_which_task_is_recovered(fresh, sample, argv, kind, candidates):
    before = fresh.sample(sample).files()
    found = fresh.ok("recovery-status", "--host", *argv)["recovery"]["task_resolution"]
    assert (found["kind"], len(found["candidates"])) == (kind, candidates)
    assert bool(found["task"]) == (kind in ("exact", "candidate"))
    assert fresh.files() == before


def test_show_gives_the_project_at_a_glance(fresh):
    fresh.sample("full").write("README.md", "changed")
    before = fresh.files()
    text = fresh.user.ok("project", "show", cwd=fresh.root / "seedbank")
    for part in (
        "Project ~/project (enabled, revision 29)",
        "Overdue reminders: awaiting decision",
        "Who owns the due date",
        "Blocks: reminder schedule, loan table",
        "Storage: README.md (changed)\n",
        "4 sections: 2 stale, 1 unknown, 1 verified",
    ):
        assert part in text
    assert "Durable packet storage" not in text
    report = fresh.ok("show", "--format", "json")
    assert [s["recorded"] for s in report["stale_evidence"]] == [True, False]
    assert fresh.files() == before
