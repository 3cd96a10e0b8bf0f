"""The service, under a private `systemd --user`, and its launchd agent."""

import os
import plistlib
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from praxisd.service.launch_agent import LaunchAgent
from tests.daemon.test_lifetime import install_copy, logged
from tests.support.live import Receiver, running
from tests.support.users import BIN, REPOSITORY, RealUser, eventually, is_alive

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")

# The manager wants a cgroup of its own, and a machine that looks as if systemd had booted it.
_MANAGER = """
echo $$ > "$0/cgroup.procs"
exec unshare --mount --cgroup sh -ec '
    mount -t tmpfs tmpfs /run; mkdir -p /run/systemd/system
    mount -t cgroup2 cgroup2 /sys/fs/cgroup
    exec /lib/systemd/systemd --user'
"""


class Login(RealUser):
    """A user with a manager, and a home whose name needs every kind of escaping."""

    def __init__(self, folder, cgroup):
        super().__init__(folder / "a b%h$c")
        self.env["XDG_RUNTIME_DIR"] = str(folder / "run")
        self.cgroup = cgroup
        (folder / "run").mkdir(mode=0o700)
        self.write(".config/systemd/user/default.target", "[Unit]\nDescription=Logged in\n")

    def log_in(self):
        self.cgroup.mkdir()
        self.manager = subprocess.Popen(["sh", "-ec", _MANAGER, self.cgroup], env=self.env)
        self._inside = ("nsenter", "--mount", f"--target={self.manager.pid}")
        self.program = (*self._inside, str(BIN / "praxisctl"))
        eventually(lambda: self.manager.poll() or self.systemctl("is-system-running") == "running")
        assert self.manager.poll() is None

    def log_out(self):
        self.manager.terminate()
        self.manager.wait()
        self.close()
        for folder, _, _ in os.walk(self.cgroup, topdown=False):
            os.rmdir(folder)

    def systemctl(self, *argv):
        command = [*self._inside, "systemctl", "--user", *argv]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout.strip()

    def main_pid(self):
        return int(self.systemctl("show", "--value", "--property=MainPID", "praxisd.service"))


@pytest.fixture
def login():
    if not shutil.which("systemd-analyze") or os.geteuid() != 0:
        pytest.skip("needs systemd and root")
    mounts = subprocess.check_output(
        ["findmnt", "-nt", "cgroup2", "-o", "TARGET"], text=True
    ).split()
    if not os.access(mounts[0], os.W_OK):
        pytest.skip("needs a writable cgroup2")
    # Not under pytest's folder, where the socket's path would be too long.
    with tempfile.TemporaryDirectory(prefix="praxisd-test-") as folder:
        user = Login(Path(folder), Path(mounts[0], Path(folder).name))
        try:
            user.log_in()
            yield user
        finally:
            user.log_out()


def verify(folder, env):
    units = [folder / "praxisd.socket", folder / "praxisd.service"]
    command = ["systemd-analyze", "--user", "--recursive-errors=no", "verify", *units]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@needs_systemd
def test_the_shipped_units_are_clean(real):
    verify(REPOSITORY / "systemd", real.env | {"XDG_RUNTIME_DIR": str(real.home)})


def test_the_service_takes_over_survives_a_kill_and_starts_at_login(login):
    assert "praxisctl service install" in login.ok("init", "--no-hooks")
    on_demand = login.daemon()
    pid = login.json("service", "install")["pid"]
    assert not is_alive(on_demand)
    assert pid == login.main_pid() == login.json("service", "status")["pid"]
    assert login.places.socket.stat().st_mode & 0o777 == 0o600
    assert login.json("doctor")["ok"]
    with tempfile.TemporaryDirectory() as runtime:
        verify(login.home / ".config/systemd/user", login.env | {"XDG_RUNTIME_DIR": runtime})

    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not is_alive(pid))
    assert "Pipeline State" in login.ok("pulse")
    assert pid != login.daemon() == login.main_pid()

    login.log_out()
    login.log_in()
    assert login.main_pid()

    login.ok("service", "uninstall")
    assert not login.json("service", "status")["installed"]
    assert not list(login.home.glob(".config/**/praxisd.s*"))
    assert login.daemon()


def test_the_hardened_service_can_still_edit_and_notify(login):
    login.ok("init", "--no-hooks")
    login.ok("service", "install")
    with closing(Receiver().up()) as receiver:
        login.ok("notify", "add", receiver.url.replace("127.0.0.1", "localhost"), "--kind", "n8n")
        login.ok("nudge", "Cold caches", "--when", "now")
        assert eventually(lambda: receiver.bodies)[0]["intent"]["topic"] == "Cold caches"


def test_only_the_service_starts_a_daemon(login):
    login.ok("service", "install")
    for take_down in (
        lambda: login.ok("stop"),
        lambda: login.systemctl("stop", "praxisd.socket"),
        login.places.socket.unlink,
    ):
        pid = login.main_pid()
        take_down()
        eventually(lambda pid=pid: not is_alive(pid))
        foreground = subprocess.run([BIN / "praxisd"], env=login.env, capture_output=True)
        assert b"the service runs the daemon" in foreground.stderr
        login.ok("pulse")
        assert login.main_pid() == login.daemon()
    assert {entry["mode"] for entry in logged(login, "started")} == {"service"}


def test_upgrades_and_other_installs_under_the_service(login, tmp_path):
    def install(name, word):
        shutil.rmtree(tmp_path / name, ignore_errors=True)
        env = install_copy(tmp_path / name)
        login.edit(tmp_path / name / "praxisd/core/pulse.py", "Pipeline State", word)
        return env

    env = install("site", "First")
    login.write(
        ".config/systemd/user/praxisd.service.d/code.conf",
        f"[Service]\nEnvironment=PYTHONPATH={env['PYTHONPATH']}\n",
    )
    old = login.json("service", "install")["pid"]
    install("site", "Upgraded")
    assert "Upgraded" in login.ok("pulse", env=env)
    assert (pid := login.main_pid()) != old

    other = install("other", "Newer")
    assert "Newer" in login.ok("pulse", env=other)
    assert login.main_pid() == pid
    assert "older than this install" in login.run("doctor", env=other).out


def test_without_a_manager_nothing_is_installed(real):
    result = real.run("service", "install")
    assert result.status == 1
    assert "does not answer" in result.err
    assert not real.json("service", "status")["installed"]


@pytest.mark.skipif(sys.platform != "linux", reason="uses an abstract address")
def test_it_reports_readiness_and_feeds_the_watchdog(real):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        name = f"praxisd-test-{os.getpid()}"
        manager.bind("\0" + name)
        manager.settimeout(20)
        env = real.env | {"NOTIFY_SOCKET": "@" + name, "WATCHDOG_USEC": "30000"}
        with running([BIN / "praxisd", "--service"], env=env):
            assert [manager.recv(64) for _ in range(3)] == [b"READY=1", *[b"WATCHDOG=1"] * 2]


def test_the_launchd_agent_and_its_commands(user):
    user.write("bin/launchctl", '#!/bin/sh\necho "$@" >> "$HOME/calls"\n').chmod(0o700)
    agent = LaunchAgent(user.places, user.env | {"PATH": f"{user.home}/bin"})
    assert not agent.is_installed()
    plist = plistlib.loads(user.write(agent.paths[0], agent.contents()[0]).read_bytes())
    assert agent.is_installed()
    assert agent.runs_this_install()
    assert (plist["RunAtLoad"], plist["KeepAlive"]) == (True, {"SuccessfulExit": False})

    agent.enable()
    agent.start()
    agent.disable()
    domain = f"gui/{os.getuid()}"
    target = f"{domain}/{plist['Label']}"
    assert user.read("calls").splitlines() == [
        f"enable {target}",
        f"bootstrap {domain} {agent.paths[0]}",
        f"kickstart {target}",
        f"bootout {target}",
    ]
    with running(plist["ProgramArguments"], env=plist["EnvironmentVariables"]):
        eventually(user.places.socket.exists)
