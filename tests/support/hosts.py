"""The real agent hosts, always without a network."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.users import BIN, host_program

FULL, NEWS = "[PRAXIS — Pipeline State]", "[PRAXIS — News]"
HERE = Path(__file__).parent
OFFLINE = ("unshare", "-n" if os.geteuid() == 0 else "-rn", sys.executable, HERE / "loopback.py")


def needs(name):
    return pytest.mark.skipif(
        not host_program(name), reason=f"{name} is not in PRAXISD_TEST_HOSTS; see .ci/needs"
    )


def each(*names):
    return pytest.mark.parametrize("host", [pytest.param(n, marks=needs(n)) for n in names])


def offline(user, *command, stdin="", cwd=None, with_praxisctl=True):
    """Run a command as `user`, with the hosts on PATH."""
    folders = [os.environ["PRAXISD_TEST_HOSTS"], *[str(BIN)] * with_praxisctl, user.env["PATH"]]
    return subprocess.run(
        [*OFFLINE, *map(str, command)],
        input=stdin,
        cwd=cwd or user.home,
        env=user.env | {"PATH": ":".join(folders)},
        capture_output=True,
        text=True,
        timeout=300,
    )


def drive(host, user, prompts, script=(), *arguments, **options):
    """One conversation in ~/project. `script` is the model's replies; see mock_model.py."""
    project = user.home / "project"
    project.mkdir(exist_ok=True)
    job = json.dumps({"prompts": prompts, "script": script, "arguments": arguments})
    driver = (sys.executable, HERE / "drive_host.py")
    done = offline(user, *driver, host_program(host), user.home, project, stdin=job, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) | {"errors": done.stderr}


def agent_requests(report):
    """Without the host's own requests, for a title or a summary."""
    return [request for request in report["requests"] if request.get("tools")]


def heard(request, text):
    return json.dumps(request, ensure_ascii=False).count(text)
