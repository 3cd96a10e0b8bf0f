"""Starting, finding and stopping the daemon, from another process."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import closing

from praxisctl import EXIT, connect, converse, request
from praxisd.errors import StateError
from praxisd.files import locked
from praxisd.places import Places

_START_SECONDS = 20
_STOP_SECONDS = 15
_POLL_SECONDS = 0.005


def start_daemon(places: Places, env: Mapping[str, str]) -> int:
    """The pid of a daemon that answers. However many callers ask at once, one is started."""
    places.prepare_state()
    deadline = time.monotonic() + _START_SECONDS
    child = None
    with locked(places.state / "start.lock"):
        while (pid := ask(places, "ping")) is None:
            # A held lock is a daemon that is about to answer, or to exit.
            if not is_running(places):
                if child is None:
                    child = _spawn(places, env)
                elif child.poll() is not None:
                    raise StateError(f"the daemon could not start; see {places.log}")
            if time.monotonic() > deadline:
                raise StateError(f"the daemon did not answer; see {places.log}")
            time.sleep(_POLL_SECONDS)
    return pid


def stop_daemon(places: Places) -> bool:
    """Returns once the daemon has exited; False if none was running."""
    if not is_running(places):
        return False
    deadline = time.monotonic() + _STOP_SECONDS
    asked = False
    while is_running(places):
        asked = asked or ask(places, "stop") is not None
        if time.monotonic() > deadline:
            raise StateError(_stuck(places))
        time.sleep(_POLL_SECONDS)
    return True


def is_running(places: Places) -> bool:
    if not places.daemon_lock.exists():
        return False
    try:
        with locked(places.daemon_lock, wait=False):
            return False
    except BlockingIOError:
        return True


def ask(places: Places, verb: str) -> int | None:
    """Send `ping` or `stop`. Returns the daemon's pid, or None if no current daemon listens."""
    try:
        with closing(connect(str(places.state))) as connection:
            connection.settimeout(_STOP_SECONDS / 3)
            kind, payload = converse(connection, request(verb, []))
    except (FileNotFoundError, ConnectionRefusedError):
        return None
    except TimeoutError:
        raise StateError(_stuck(places)) from None
    return int(payload[1:]) if kind == EXIT else None


def _stuck(places: Places) -> str:
    pid = places.daemon_lock.read_text(encoding="ascii").strip()
    return f"the daemon (pid {pid}) does not answer; end it with `kill -9 {pid}`"


def _spawn(places: Places, env: Mapping[str, str]) -> subprocess.Popen[bytes]:
    with open(os.open(places.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as log:
        return subprocess.Popen(
            # With -P nothing is imported from the directory it runs in.
            [sys.executable, "-P", "-m", "praxisd.daemon", "--on-demand"],
            env={**env, "PRAXISD_HOME": str(places.state)},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
