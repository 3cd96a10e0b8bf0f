"""Sections, their evidence, and the two projections."""

import hashlib
import os
import time

import pytest

from praxisd.project import evidence, lock, model, state
from praxisd.project.reader import Reader

SHA = hashlib.sha256(b"one\r\n").hexdigest()


@pytest.fixture
def mapped(repo):
    repo.write("src/a.py", "one\r\n")
    repo.write("b.py", "one\r\n")
    repo.ok(*repo.upsert("core", "src/a.py", "b.py"))
    return repo


def reasons(repo):
    repo.ok("map-check")
    return {reason["path"]: reason["reason"] for reason in repo.section("core")["stale_reasons"]}


def settle(repo):
    """Wait until the files' timestamps are old enough to be trusted."""
    while not all(map(evidence.signature, repo.root.rglob("*"))):
        time.sleep(0.01)


def test_evidence_is_normalised_sorted_and_accumulates(mapped):
    (mapped.root / "link").symlink_to("b.py")
    argv = mapped.upsert("core", "./src/x/../a.py", "src/a.py", "--evidence", "link")
    mapped.ok(*argv, cwd=mapped.root / "src")
    wanted = [{"path": "link", "sha256": SHA}, {"path": "src/a.py", "sha256": SHA}]
    assert mapped.section("core")["evidence"] == wanted


def test_evidence_must_be_a_file_in_the_project(mapped, user):
    user.write("secret", "x")
    mapped.write(".git/config", "x")
    for name, target in {"out": "../secret", "loop": "loop", "dangling": "nothing"}.items():
        (mapped.root / name).symlink_to(target)
    os.mkfifo(mapped.root / "pipe")
    inside = [mapped.root / "b.py", "", ".", "src", ".git/config", "src/../.praxis/state.json"]
    for path in (*inside, "../secret", "out", "loop", "dangling", "pipe", "nothing"):
        assert mapped.refusal(*mapped.upsert("new", path)) == "invalid_evidence"


def test_section_revisions(mapped):
    def revisions():
        return mapped.state["project_model"]["revision"], mapped.section("core")["revision"]

    assert revisions() == (0, 0)
    refresh = mapped.upsert("core")
    mapped.task()
    mapped.ok(*refresh)
    assert (revisions(), mapped.section("core")["status"]) == ((1, 1), "unknown")
    assert mapped.refusal(*refresh) == "section_conflict"
    assert mapped.refusal(*mapped.upsert("new"), "--section-id", "core") == "section_conflict"
    assert mapped.refusal(*refresh, "--section-id", "new") == "section_conflict"
    assert mapped.refusal(*mapped.upsert("Upper")) == "invalid_project_model"
    remove = ["map-remove", "--section-id", "core", "--expected-section-revision"]
    assert mapped.refusal(*remove, -1) == "invalid_project_model"
    assert mapped.refusal(*remove, 0) == "section_conflict"
    assert mapped.ok(*remove, 1)["state"]["project_model"] == {"revision": 2, "sections": {}}
    assert mapped.refusal(*remove, 1) == "unknown_section"
    mapped.ok(*mapped.upsert("core"))
    assert revisions() == (3, 0)


def test_staleness_sticks_until_a_refresh(mapped):
    mapped.write("src/a.py", "one\n")
    assert mapped.ok("map-status")["project_model"]["stale_sections"] == []
    assert reasons(mapped) == {"src/a.py": "changed"}
    mapped.write("src/a.py", "one\r\n")
    (mapped.root / "b.py").unlink()
    assert reasons(mapped) == {"b.py": "missing"}
    before = mapped.state
    assert (before["revision"], mapped.section("core")["revision"]) == (3, 0)
    assert not mapped.ok("map-check")["stale_evidence"][0]["matches_again"]
    mapped.write("b.py", "one\r\n")
    assert mapped.ok("map-check")["stale_evidence"][0]["matches_again"]
    assert mapped.state == before
    mapped.ok(*mapped.upsert("core", "b.py"))
    assert (reasons(mapped), mapped.section("core")["status"]) == ({}, "verified")


def test_an_edit_that_keeps_the_size_and_the_date_is_seen(mapped):
    settle(mapped)
    assert reasons(mapped) == {}
    before = (mapped.root / "b.py").stat()
    os.utime(mapped.write("b.py", "two\r\n"), ns=(before.st_atime_ns, before.st_mtime_ns))
    settle(mapped)
    assert reasons(mapped) == {"b.py": "changed"}


def test_a_folder_that_is_moved_out_and_linked_back_is_unsafe(mapped, user):
    settle(mapped)
    assert reasons(mapped) == {}
    (mapped.root / "src").rename(user.home / "outside")
    (mapped.root / "src").symlink_to(user.home / "outside")
    assert reasons(mapped) == {"src/a.py": "unsafe"}


def test_stored_paths_cannot_lead_out_of_the_project(mapped, user):
    paths = ["\0", "../secret", str(user.write("secret", "one\r\n")), "\ud83d"]
    stored = mapped.state
    stored["project_model"]["sections"]["core"]["evidence"] = [
        {"path": path, "sha256": SHA} for path in paths
    ]
    mapped.store(stored)
    assert "Stale section core" in mapped.start()
    assert reasons(mapped) == dict.fromkeys(paths, "unsafe")


def test_a_hook_hashes_only_what_changed_and_never_under_the_lock(mapped, user, monkeypatch):
    hashed, read = [], evidence.read

    def spy(root, path):
        assert not (mapped.praxis / ".write-lock").exists()
        hashed.append(path)
        return read(root, path)

    monkeypatch.setattr(evidence, "read", spy)
    settle(mapped)
    mapped.start()
    mapped.prompt()
    user.restart()
    mapped.prompt()
    assert hashed == ["b.py", "src/a.py"]
    mapped.write("b.py", "two")
    settle(mapped)
    assert "b.py (changed)" in mapped.prompt()
    assert mapped.prompt() == ""
    assert (hashed[2:], mapped.section("core")["status"]) == (["b.py"], "stale")


def test_a_slow_scan_does_not_spoil_a_section_that_was_refreshed_meanwhile(mapped):
    root = str(mapped.root)
    mapped.write("b.py", "two")
    survey = Reader(root).survey(state.load(root))
    mapped.ok(*mapped.upsert("core", "b.py"))
    assert survey.has_unrecorded
    assert not model.mark_stale(root, survey.sections, survey.stale, lock.HOOK).saved
    assert mapped.section("core")["status"] == "verified"


CODE = f"""\
# Praxis Verified Project Model

<!-- praxis:project-model revision="2" -->

## Core
<!-- praxis:section id="core" revision="0" status="stale" -->

True.

Evidence:
- `b.py` — `sha256:{SHA}`
- `src/a.py` — `sha256:{SHA}`

Stale reasons:
- `b.py` — `changed`


## Deploys
<!-- praxis:section id="deploys" revision="0" status="unknown" -->

True.

Evidence: none (unknown)
"""


def test_projections_follow_every_write(mapped):
    assert not mapped.ok(*mapped.upsert("deploys"))["project_model"]["render_required"]
    mapped.write("b.py", "two")
    mapped.start()
    assert (mapped.praxis / "code.md").read_text() == CODE

    task = mapped.task()
    decision = mapped.decision(task, "Retries", "--alternative", "A", "--alternative", "B")
    text = (mapped.praxis / "decisions.md").read_text()
    assert text.startswith(
        '# Praxis Decision Trail\n\n<!-- praxis:decisions revision="0" -->\n\n## Retries\n'
        f'<!-- praxis:decision id="{decision}" revision="0" status="open" class="engineering" '
        f'task="{task}" -->\n\n### Context\nWhy.\n\n### User proposal\nNot recorded\n\n'
    )
    assert "### Alternatives discussed\n- A\n- B\n\n### Selected decision\n" in text
    assert text.endswith("### Later evidence\nNot recorded\n")

    for name in ("code.md", "decisions.md"):
        (mapped.praxis / name).unlink()
    assert mapped.ok("map-status")["project_model"]["render_required"]
    assert mapped.ok("map-render")["code_path"] == str(mapped.praxis / "code.md")
    assert (mapped.praxis / "code.md").read_text() == CODE
    mapped.task()
    assert (mapped.praxis / "decisions.md").read_text() == text


def test_a_saved_write_is_never_reported_as_failed(mapped, user):
    (mapped.praxis / "code.md").unlink()
    (mapped.praxis / "code.md").symlink_to(user.write("theirs", "untouched"))
    reply = mapped.ok(*mapped.upsert("new"))
    assert reply["project_model"]["render_required"]
    assert "code.md is a symlink" in reply["warnings"][0]
    assert mapped.section("new")["status"] == "unknown"
    assert mapped.refusal("map-render") == "project_model_render_failed"
    assert user.read("theirs") == "untouched"
