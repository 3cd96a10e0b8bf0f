"""The JSON contract: replies, revisions and error codes."""

import os
import stat

import pytest

from praxisd.commands.project_grammar import SUBCOMMANDS
from tests.support.projects import Repository

NOWHERE = ("--decision-id", "decision_0", "--expected-decision-revision", 0)


def test_a_project_that_was_never_enabled_is_silent_and_gets_no_files(fresh):
    before = fresh.files()
    fresh.user.ok("init", "--no-docs", "--host", "claude", cwd=fresh.root)
    for argv in (["status"], ["disable"], ["map-status"], ["decision-status"]):
        assert (fresh.ok(*argv)["active"], fresh.ok(*argv)["state"]) == (False, None)
    assert fresh.ok("map-status")["project_model"] == {
        "exists": False,
        "revision": None,
        "sections": [],
        "stale_sections": [],
        "render_required": False,
    }
    assert not fresh.ok("recovery-status", "--host", "codex")["recovery"]["initialized"]
    assert fresh.ok("doctor")["doctor"]["activation"] == {"status": "uninitialized"}
    for argv in (
        ["map-check"],
        ["pause", "--expected-revision", 0],
        ["task-create", "--expected-revision", 0, "--host", "codex"],
        ["decision-abandon", *NOWHERE],
    ):
        assert fresh.refusal(*argv) == "state_not_initialized"
    assert "is not enabled" in fresh.user.ok("project", "show", cwd=fresh.root)
    assert (fresh.start(), fresh.prompt()) == ("", "")
    assert fresh.files() == before


def test_enabling_pausing_and_resuming(repo):
    new = '{"enabled": true, "format_version": 1, "revision": 0, "tasks": {}}\n'
    assert repo.file.read_text() == new
    assert [stat.S_IMODE(p.stat().st_mode) for p in (repo.praxis, repo.file)] == [0o700, 0o600]
    assert repo.ok("enable", "--expected-revision", 9)["state"]["revision"] == 0
    assert repo.refusal("disable", "--expected-revision", 9) == "revision_conflict"
    assert not repo.ok("disable")["active"]
    assert repo.ok("disable", "--expected-revision", 9)["state"]["revision"] == 1
    assert repo.ok("pause", *repo.revision)["state"]["revision"] == 2
    repo.task()
    assert repo.refusal("enable", "--expected-revision", 2) == "revision_conflict"
    assert repo.ok("enable", *repo.revision)["active"]


def test_the_root_is_the_nearest_git_entry_and_never_a_parents_praxis(repo, user):
    repo.write("vendor/lib/.git", "gitdir: elsewhere")
    (user.home / "link").symlink_to(repo.root / "vendor")
    assert repo.ok("status", "--cwd", "../link")["project_root"] == str(repo.root)
    inner = repo.ok("status", "--cwd=vendor/lib")
    assert (inner["project_root"], inner["active"]) == (str(repo.root / "vendor/lib"), False)
    (repo.root / ".git").rmdir()
    assert repo.ok("status", cwd=repo.root / "vendor")["state"] is None
    assert repo.refusal("status", "--cwd", "vendor/lib/.git") == "invalid_request"


def test_argparse_conventions(repo, user):
    task = repo.ok("task-create", "--exp=0", "--ho", "codex", "--ti=-x")["task_id"]
    decision = repo.decision(task, "Prefixes", "--b", "one", "--bl", "two")
    assert repo.state["decisions"]["records"][decision]["blocked_scopes"] == ["one", "two"]
    for argv in (
        ["nonsense"],
        ["--nonsense"],
        ["pause"],
        ["pause", "--expected-revision", "1.0"],
        ["status", "extra"],
        ["agents-fallback"],
        ["agents-fallback", "--install", "--remove"],
        ["recovery-status", "--host", " "],
        ["doctor", "--host", "Codex!"],
        ["task-create", *repo.revision, "--host", os.fsdecode(b"caf\xe9")],
    ):
        assert repo.refusal(*argv) == "invalid_request"
    assert user.ok("project") == user.ok("project", "--help")
    assert "Praxis 0.1.0a0" in user.ok("project", "--version")
    for name in SUBCOMMANDS:
        assert user.ok("project", name, "-h").startswith(f"usage: praxisctl project {name}")


def test_brief_leaves_out_the_state_and_gives_its_revision(repo):
    reply = repo.ok("task-create", *repo.revision, "--host", "claude", "--brief")
    assert reply.keys() == {"ok", "project_root", "active", "revision", "task_id"}
    assert reply["revision"] == repo.ok("--brief", "status")["revision"] == 1


def test_tasks(repo):
    task = repo.ok("task-create", *repo.revision, "--host", "dsh")["task_id"]
    new = {"host": "dsh", "stage": "understanding", "status": "active", "pending_choices": []}
    assert repo.state["tasks"] == {task: new}

    def update(*argv):
        return ["task-update", *repo.revision, "--task-id", task, *argv]

    repo.ok(*update("--pending-choice", "a", "b", "--title", " 导入 ", "--stage", "complete"))
    changed = new | {"title": " 导入 ", "stage": "complete"}
    assert repo.ok(*update())["state"]["tasks"][task] == changed | {"pending_choices": ["a", "b"]}
    assert repo.ok(*update("--pending-choice"))["state"]["tasks"][task] == changed
    assert repo.state["revision"] == 4
    for wrong in (["--stage", "x"], ["--status", "x"], ["--title", " "], ["--pending-choice", ""]):
        assert repo.refusal(*update(*wrong)) == "invalid_task"
    assert repo.refusal(*update("--task-id", "task_0")) == "invalid_task"
    late = update("--task-id", "task_0", "--expected-revision", 0)
    assert repo.refusal(*late) == "revision_conflict"


STEPS = {
    "selected": ["decision-select", "--selected-decision", "This."],
    "implemented": ["decision-implemented", "--result", "Built."],
    "verified": ["decision-verify", "--result", "Seen."],
    "abandoned": ["decision-abandon"],
    "superseded": ["decision-supersede", "--superseding-decision-id"],
}


@pytest.mark.parametrize(
    ("path", "legal"),
    [
        ("", "selected abandoned superseded"),
        ("selected", "implemented abandoned superseded"),
        ("selected implemented", "verified abandoned superseded"),
        ("selected implemented verified", "superseded"),
        ("selected abandoned", ""),
        ("superseded", ""),
    ],
)
def test_a_decisions_life(repo, path, legal):
    task = repo.task()
    decision, other = repo.decision(task, "First", "--blocked-scope", "api"), repo.decision(task)

    def step(status):
        return [*STEPS[status], *([other] if status == "superseded" else []), *repo.at(decision)]

    for status in path.split():
        repo.ok(*step(status))
    assert repo.ok("decision-status")["decisions"]["blocked_scopes"] == ([] if path else ["api"])
    start = repo.state
    for status in STEPS:
        repo.store(start)
        if status in legal.split():
            record = repo.ok(*step(status))["state"]["decisions"]["records"][decision]
            assert (record["status"], record["revision"]) == (status, len(path.split()) + 1)
        else:
            assert repo.refusal(*step(status)) == "invalid_transition"


def test_decision_revisions_and_refusals(repo):
    task = repo.task()
    assert repo.refusal("decision-render") == "invalid_decision"
    decision = repo.decision(task)
    assert repo.state["decisions"]["revision"] == 0
    first = repo.at(decision)
    repo.ok("decision-evidence", *first, "--evidence", "One.", "--evidence", "Two.")
    before = repo.state
    assert before["decisions"]["records"][decision]["later_evidence"] == ["One.", "Two."]
    assert repo.ok("decision-evidence", *repo.at(decision), "--evidence", "One.")["state"] == before
    assert repo.refusal("decision-verify", *first, "--result", "x") == "decision_conflict"
    assert repo.refusal("decision-abandon", *NOWHERE) == "unknown_decision"
    assert repo.refusal("decision-verify", *NOWHERE, "--result", " ") == "invalid_decision"
    create = ["decision-create", "--title", "T", "--context", "C", "--task-id", "task_0", "--class"]
    assert repo.refusal(*create, "mechanical") == "invalid_decision"
    assert repo.refusal(*create, "engineering") == "unknown_task"
    assert repo.ok("decision-status", "--task-id", "task_0")["decisions"]["decisions"] == []


def test_supersession_cycles_are_refused_but_a_stored_one_opens(repo):
    task = repo.task()
    a, b, c = (repo.decision(task) for _ in range(3))

    def supersede(old, new):
        return ["decision-supersede", *repo.at(old), "--superseding-decision-id", new]

    repo.ok(*supersede(a, b))
    repo.ok(*supersede(b, c))
    assert repo.refusal(*supersede(c, a)) == repo.refusal(*supersede(c, c)) == "invalid_decision"
    assert repo.refusal(*supersede(c, "decision_0")) == "unknown_decision"
    state = repo.state
    state["decisions"]["records"][b]["superseding_decision_id"] = a
    repo.store(state)
    repo.ok(*supersede(c, a))


TASK = ("tasks", "task_1f6a8c20d94be735")
OPEN = ("decisions", "records", "decision_14c7e9a2b05d3f68")
SUPERSEDED = ("decisions", "records", "decision_7a5f1d3e96c0b842")
SECTION = ("project_model", "sections", "storage")
GONE = object()


@pytest.mark.parametrize(
    ("place", "value", "code"),
    [
        (["format_version"], 2, "unsupported_format"),
        (["format_version"], True, "invalid_state"),
        (["revision"], 1.0, "invalid_state"),
        (["revision"], -1, "invalid_state"),
        (["enabled"], 1, "invalid_state"),
        (["decisions"], None, "invalid_state"),
        ([*TASK, "title"], None, "invalid_state"),
        ([*TASK, "host"], "\u3000", "invalid_state"),
        ([*TASK, "stage"], "review", "invalid_state"),
        (TASK, GONE, "invalid_state"),
        ([*OPEN, "verification"], GONE, "invalid_state"),
        ([*OPEN, "selected_decision"], "This.", "invalid_state"),
        ([*OPEN, "user_reasoning"], "Because.", "invalid_state"),
        ([*OPEN, "superseding_decision_id"], SUPERSEDED[2], "invalid_state"),
        ([*SUPERSEDED, "implementation_result"], None, "invalid_state"),
        ([*SUPERSEDED, "superseding_decision_id"], None, "invalid_state"),
        (["project_model"], None, "invalid_project_model"),
        ([*SECTION, "status"], "unknown", "invalid_project_model"),
        ([*SECTION, "evidence"], [], "invalid_project_model"),
        ([*SECTION, "evidence", 0, "path"], "z", "invalid_project_model"),
        ([*SECTION, "evidence", 0, "sha256"], "0" * 64 + "\n", "invalid_project_model"),
    ],
)
def test_an_invalid_state_is_reported_and_left_alone(fresh, place, value, code):
    holder = state = fresh.sample("full").state
    for key in place[:-1]:
        holder = holder[key]
    if value is GONE:
        del holder[place[-1]]
    else:
        holder[place[-1]] = value
    fresh.store(state)
    assert fresh.refusal("map-check") == fresh.refusal("recovery-status", "--host", "x") == code
    assert f"failed ({code}: " in fresh.start()
    assert fresh.state == state
    if code == "invalid_project_model":
        assert fresh.ok("disable")["state"]["project_model"] == state["project_model"]
    else:
        assert fresh.refusal("enable") == fresh.refusal("disable") == code


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b"", "malformed_state", "not JSON"),
        (b"[" * 100_000, "malformed_state", "not JSON"),
        (b"\xef\xbb\xbf{}", "malformed_state", "byte-order mark"),
        (b"<<<<<<< HEAD\n{}\n=======\n", "malformed_state", "merge conflict"),
        ("{}".encode("utf-16"), "state_read_failed", "not UTF-8"),
        (b"[]", "invalid_state", "object"),
    ],
    ids=range(6),
)
def test_an_unreadable_state_is_never_reset(repo, data, code, cause):
    repo.file.write_bytes(data)
    assert repo.refusal("enable") == code
    shown = repo.user.run("project", "show", cwd=repo.root)
    assert (shown.status, shown.out, cause in shown.err) == (2, "", True)


@pytest.mark.parametrize("name", ["", "state.json", ".write-lock", ".write-lock.praxisd"])
def test_symlinks_in_the_state_folder_are_refused(repo, user, name):
    other = Repository(user, "other")
    other.ok("enable")
    repo.ok("status")
    path = repo.praxis / name
    if path.exists():
        path.rename(user.home / "moved")
    path.symlink_to(other.praxis / name)
    before = other.files()
    assert repo.refusal("disable") == "unsafe_state_path"
    assert other.files() == before


def test_a_pipe_in_place_of_the_state_is_refused(repo):
    repo.file.unlink()
    os.mkfifo(repo.file)
    assert repo.refusal("status") == "unsafe_state_path"
