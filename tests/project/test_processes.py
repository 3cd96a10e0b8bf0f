"""Real processes: rivals, crashes, sandboxes and the daemon."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from praxisd.project import lock
from praxisd.project.errors import ProjectError
from praxisd.project.state import editing
from tests.support.projects import Repository
from tests.support.socket_client import ask

WRITER = """
import sys
from praxisd.commands.local import run_here
for number in range(50):
    title = f"{sys.argv[2]}-{number}"
    run_here(["project", "decision-create", "--brief", "--task-id", sys.argv[1],
              "--class", "engineering", "--title", title, "--context", "Why."])
"""

# Dies just before its nth call into the file system, counted from its first in `.praxis`.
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
with_revision = state.load(".")["revision"]
sys.setprofile(count)
state.pause(".", with_revision)
"""


def test_16_processes_making_50_writes_each_lose_none(repo, user):
    task = repo.task()
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", WRITER, task, str(number)],
            cwd=repo.root,
            env=user.env,
            stdout=(user.home / f"replies{number}").open("wb"),
        )
        for number in range(16)
    ]
    assert [writer.wait() for writer in writers] == [0] * 16
    replies = [
        json.loads(line) for n in range(16) for line in user.read(f"replies{n}").splitlines()
    ]
    assert [reply for reply in replies if not reply["ok"]] == []
    assert sorted(reply["revision"] for reply in replies) == list(range(2, 802))
    records = repo.state["decisions"]["records"]
    assert records.keys() == {reply["decision_id"] for reply in replies}
    assert (repo.praxis / "decisions.md").read_text().count("praxis:decision id=") == 800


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
