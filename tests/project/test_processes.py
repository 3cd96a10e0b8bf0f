"""Real processes: rivals, crashes, sandboxes and the daemon."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest

from praxisd.project import lock
from praxisd.project.errors import ProjectError
from praxisd.project.state import editing
from tests.support.live import Receiver
from tests.support.projects import Repository
from tests.support.socket_client import ask
from tests.support.users import eventually

WRITER = """
import sys
from praxisd.commands.local import run_here
for number in range(50):
    run_here(["project", "decision-evidence", "--brief", "--decision-id", sys.argv[1],
              "--expected-decision-revision", str(number), "--evidence", f"Note {number}"])
"""

# Dies just before its nth call into the file system, in the course of one write.
VICTIM = """
import os, signal, sys
from praxisd.project import state
left = int(sys.argv[1])
def count(frame, event, function):
    global left
    if event == "c_call" and function.__name__ in (
        "flock", "mkdir", "open", "write", "fsync", "replace", "rmdir", "close"
    ):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
revision = state.load(".")["revision"]
sys.setprofile(count)
state.pause(".", revision)
"""


def test_16_processes_making_50_writes_each_lose_none(repo, user):
    task = repo.task()
    names = [repo.decision(task) for _ in range(16)]
    first = repo.state["revision"] + 1
    writers = []
    for name in names:
        with (user.home / name).open("wb") as out:
            command = [sys.executable, "-c", WRITER, name]
            writers.append(subprocess.Popen(command, cwd=repo.root, env=user.env, stdout=out))
    assert [writer.wait() for writer in writers] == [0] * 16
    replies = [json.loads(line) for name in names for line in user.read(name).splitlines()]
    assert [reply for reply in replies if not reply["ok"]] == []
    assert sorted(reply["revision"] for reply in replies) == list(range(first, first + 800))
    for record in repo.state["decisions"]["records"].values():
        assert record["later_evidence"] == [f"Note {number}" for number in range(50)]
    assert (repo.praxis / "decisions.md").read_text().count("\n- Note ") == 800


def test_a_kill_at_any_step_of_a_write_leaves_the_old_or_the_new_state(repo, user):
    survivors = set()
    for step in range(100):
        old = repo.state
        new = old | {"enabled": False, "revision": old["revision"] + 1}
        command = [sys.executable, "-c", VICTIM, str(step)]
        status = subprocess.run(command, cwd=repo.root, env=user.env).returncode
        if status == 0:
            break
        assert status == -signal.SIGKILL
        assert repo.state in (old, new)
        survivors.add((repo.state == new, (repo.praxis / lock.LOCK).exists()))
        repo.task()
        assert sorted(os.listdir(repo.praxis)) == [lock.OUR_LOCK, "state.json"]
    assert survivors == {(saved, locked) for saved in (True, False) for locked in (True, False)}


def test_anothers_lock_is_respected_until_it_is_old(repo):
    theirs = repo.praxis / lock.LOCK
    theirs.mkdir(0o700)

    def age(minutes):
        os.utime(theirs, (time.time() - minutes * 60,) * 2)

    age(lock.ABANDONED_MINUTES - 1)
    assert repo.ok("status")["active"]
    assert repo.refusal("disable") == "lock_timeout"
    assert os.listdir(theirs) == []
    age(lock.ABANDONED_MINUTES + 1)
    assert not repo.ok("disable")["active"]
    assert not theirs.exists()


def test_a_live_writer_of_ours_keeps_out_praxis_and_is_never_robbed(repo):
    with editing(str(repo.root)):
        with pytest.raises(FileExistsError):
            (repo.praxis / lock.LOCK).mkdir()
        os.utime(repo.praxis / lock.LOCK, (0, 0))
        with pytest.raises(ProjectError, match="is running"), editing(str(repo.root), lock.HOOK):
            pass
        assert os.listdir(repo.praxis / lock.LOCK) == []


def test_everything_works_with_no_daemon_and_no_home(real):
    repo = Repository(real)
    real.env["HOME"] = str(real.write("a file", "") / "home")
    repo.write("a.py", "one")
    repo.ok("enable", "--agents-fallback")
    task = repo.task()
    repo.ok(*repo.upsert("core", "a.py"))
    repo.write("a.py", "two")
    assert repo.ok("map-check")["project_model"]["stale_sections"] == ["core"]
    assert f"Recovered task: {task}" in repo.start()


def test_the_daemon_writes_nothing_for_a_sandboxed_caller(installed, real):
    installed.write("a.py", "one")
    installed.ok(*installed.upsert("core", "a.py"))
    installed.write("a.py", "two")
    real.daemon()
    before = installed.files()
    assert ask(real, "project", "status", "--cwd", str(installed.root)).status == 0
    with real.sandboxed(installed.root):
        assert installed.ok("status")["active"]
        assert installed.refusal("disable") == "state_write_failed"
        assert installed.refusal("map-check") == "state_write_failed"
        assert installed.refusal("map-render") == "project_model_render_failed"
        assert installed.refusal("agents-fallback", "--install") == "invalid_request"
    assert installed.files() == before


def test_nothing_in_the_project_is_imported_or_run(real):
    repo = Repository(real)
    trap = f"open({str(real.home / 'ran')!r}, 'w')"
    modules = (
        "json",
        "argparse",
        "msgspec",
        "sitecustomize",
        "praxisd/__init__",
        "praxis/__init__",
    )
    for name in (*modules, "plugins/codex/hooks/praxis_context"):
        repo.write(f"{name}.py", trap)
    repo.ok("enable")
    repo.ok("doctor", "--plugin-root", ".")
    assert "Praxis is enabled" in repo.start()
    assert not (real.home / "ran").exists()


def test_a_deleted_directory_is_not_mistaken_for_another(real):
    (real.home / "gone").mkdir()
    script = 'cd gone && rmdir ../gone && exec "$0" project status'
    done = subprocess.run(
        ["sh", "-c", script, *real.program], cwd=real.home, env=real.env, capture_output=True
    )
    assert json.loads(done.stdout)["error"]["code"] == "invalid_request"


def test_the_daemon_notifies_an_edit_to_evidence_and_records_nothing(installed, real):
    installed.write("src/a.py", "one")
    installed.ok(*installed.upsert("core", "src/a.py"))
    real.ok("stop")
    with closing(Receiver().up()) as receiver:
        real.ok("notify", "add", receiver.url, "--kind", "webhook")
        real.daemon()
        before = installed.file.read_bytes()
        installed.write("src/a.py", "two")
        (body,) = eventually(lambda: receiver.bodies)
    assert (body["type"], "src/a.py (changed)" in body["message"]) == ("section_stale", True)
    assert installed.file.read_bytes() == before
