"""Nothing is lost to another writer, a crash or a full disk."""

import itertools
import os
import random
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.support.users import REPOSITORY, SimulatedUser, thoughts

WRITER = """
import os, sys, time
path, way, count = sys.argv[1], sys.argv[2], int(sys.argv[3])
for number in range(count):
    entry = f"\\n### Entry e{number}x\\nBody b{number}x.\\n"
    if way.endswith("append"):
        with open(path, "a") as file:
            time.sleep(0.001 * (way == "pause and append"))
            file.write(entry)
    else:
        text = open(path).read() + entry
        with open(path + ".tmp" * (way == "rename"), "w") as file:
            file.write(text)
        if way == "rename":
            os.replace(path + ".tmp", path)
    time.sleep(0.001)
"""


def written(user, pattern):
    found = (p for p in user.home.rglob("*.md") if user.places.state not in p.parents)
    return Counter(word for path in found for word in re.findall(pattern, path.read_text()))


@pytest.mark.parametrize(
    ("way", "count"),
    [("append", 2000), ("pause and append", 2000), ("rename", 700), ("truncate", 700)],
)
def test_a_writer_that_takes_no_lock(user, way, count):
    path = user.write("THOUGHTS.md", "# Thoughts\n\n## Active\n")
    with subprocess.Popen([sys.executable, "-c", WRITER, path, way, str(count)]) as writer:
        while writer.poll() is None:
            user.ok("archive")
    assert user.json("status")["flow"]["archival_ops"] > 3
    if not way.endswith("append"):
        user.ok("restore", "--all")
    whole = written(user, r"### Entry e(\d+)x\nBody b\1x\.")
    assert set(whole) == set(map(str, range(count)))
    if way.endswith("append"):
        assert (max(whole.values()), user.json("lost")) == (1, [])


def test_a_writer_that_keeps_the_old_file_open(user):
    path = user.write("THOUGHTS.md", "## Active\n" + "".join(f"### Idea {n}\n" for n in range(10)))
    with path.open("a") as held:
        user.ok("archive")
        held.write("### Late\n")
    assert "Late" in user.entries()
    assert user.read("THOUGHTS.md").count("Late") == 1


ENTRIES = [f"Idea i{n}x\nLast touched: 2026-11-{n + 10}\nText t{n}x." for n in range(10)]
COMMANDS = [("archive",), ("archive", "--undo"), ("promote", "i3x"), ("restore", "--all")]


def prepare(home, command):
    user = SimulatedUser(home)
    user.write("THOUGHTS.md", thoughts(*ENTRIES))
    user.ok("archive" if "--undo" in command else "scan")
    if command[0] == "restore":
        user.write("THOUGHTS.md", thoughts(ENTRIES[0]))
        user.ok("scan")
    user.close()
    return user


def check_whole(user, command):
    """Every entry is in one file once, under its own id, and nothing of ours is lying about."""
    user.restart()
    if command[0] == "restore":
        user.ok("restore", "--all")
    assert user.json("lost") == []
    assert written(user, r"Idea i(\d)x\n.*\nText t\1x") == Counter(map(str, range(10)))
    assert len(user.json("list", "--state", "all")) == 10
    assert not list(user.home.rglob("*.praxisd-*"))
    user.close()


def run_until(user, command, point):
    """Run in a child that is killed at this line of the rewriting. Returns whether it was."""
    child = os.fork()
    if child == 0:
        lines = itertools.count()

        def trace(frame, event, _):
            if Path(frame.f_code.co_filename).name not in (
                "rewriting.py",
                "swap.py",
                "operations.py",
            ):
                return None
            if event == "line" and next(lines) == point:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace

        sys.settrace(trace)
        os._exit(user.run(*command).status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_kill_9_at_50_seeded_points(tmp_path, command):
    chance, killed, reach = random.Random(1), 0, 260
    while killed < 50:
        user, point = prepare(tmp_path / "home", command), chance.randrange(reach)
        if run_until(user, command, point):
            killed += 1
            if chance.random() < 0.3:
                run_until(user, ("scan",), chance.randrange(80))  # and again while it recovers
        else:
            reach = point
        check_whole(user, command)
        shutil.rmtree(user.home)


def fill_and_run(disk):
    """Runs inside a mount namespace, where `disk` is a small file system."""
    outcomes = set()
    for command, free in itertools.product(COMMANDS, range(0, 260_000, 20_480)):
        user = prepare(disk / "home", command)
        space = shutil.disk_usage(disk).free
        (disk / "filler").write_bytes(b"\0" * (space - free))
        result = user.run(*command)
        outcomes.add(result.status)
        assert result.status == 0 or re.search("space|full", result.err), result.err
        user.close()
        (disk / "filler").unlink()
        check_whole(user, command)
        shutil.rmtree(user.home)
    assert outcomes == {0, 1}


def test_a_full_disk(real):
    with real.sandboxed():  # skips where there are no mount namespaces
        unshare = real.program[:2]
    code = "from tests.core.test_rewriting import *; fill_and_run(Path(sys.argv[1]))"
    script = 'mount -t tmpfs -o size=2m tmpfs "$0" && exec "$@" "$0"'
    command = [*unshare, "sh", "-c", script, real.home, sys.executable, "-c", code]
    done = subprocess.run(command, cwd=REPOSITORY, env=real.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
