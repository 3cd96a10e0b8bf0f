"""Starting, finding and stopping the daemon, from another process."""

import os
import subprocess
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, closing

from msgspec import Struct, json

from praxisctl import EXIT, connect, converse, request
from praxisd.errors import StateError
from praxisd.files import locked, replace_file
from praxisd.places import Places
from praxisd.service import service_of
from praxisd.service.manager import DAEMON, Service

_START_SECONDS = 20
_STOP_SECONDS = 15
_ANSWER_SECONDS = 5
_POLL_SECONDS = 0.005


class DaemonInfo(Struct, frozen=True):
    """A daemon's answer to `info`."""

    pid: int
    version: str
    outdated: bool  # by the caller's install
    supervised: bool
    settings: str
    folders: int  # that it watches
    watcher_error: str
    desktop: bool


def start_daemon(places: Places, env: Mapping[str, str]) -> int:
    """The pid of a daemon that answers. However many callers ask at once, one is started.

    If the service is installed, only its manager starts one.
    """
    with _starting(places):
        return _await_daemon(places, env)


def stop_daemon(places: Places) -> bool:
    """Returns once the daemon has exited; False if none was running."""
    if not is_running(places):
        return False
    deadline = time.monotonic() + _STOP_SECONDS
    stopping = None
    # Another may hold the lock by the time we look, if a caller was waiting for it.
    while is_running(places) and stopping in (None, _holder(places)):
        stopping = stopping or _ask(places, "stop")
        if time.monotonic() > deadline:
            raise StateError(_stuck(places))
        time.sleep(_POLL_SECONDS)
    return True


def install_service(service: Service) -> int:
    """Hand the daemon over to the service, and return its pid. A failure leaves no service."""
    places, contents = service.places, service.contents()
    with _starting(places):
        service.disable()
        stop_daemon(places)
        try:
            for path, content in zip(service.paths, contents, strict=True):
                replace_file(path, content, mode=0o644)
            service.enable()
            return _await_daemon(places, service.env)
        except (StateError, OSError):
            uninstall_service(service)
            raise


def uninstall_service(service: Service) -> None:
    service.disable()
    for path in service.paths:
        path.unlink(missing_ok=True)
    service.reload()


def is_running(places: Places) -> bool:
    if not places.daemon_lock.exists():
        return False
    try:
        with locked(places.daemon_lock, wait=False):
            return False
    except BlockingIOError:
        return True


def daemon_info(places: Places) -> DaemonInfo | None:
    """None if no daemon is running. None is started, not even by systemd's socket."""
    answer = _exchange(places, "info") if is_running(places) else None
    return json.decode(answer, type=DaemonInfo) if answer else None


def is_listening(places: Places) -> bool:
    try:
        connect(str(places.state)).close()
    except (FileNotFoundError, ConnectionRefusedError):
        return False
    return True


def _starting(places: Places) -> AbstractContextManager[object]:
    places.prepare_state()
    return locked(places.state / "start.lock")


def _await_daemon(places: Places, env: Mapping[str, str]) -> int:
    service, deadline = service_of(places, env), time.monotonic() + _START_SECONDS
    child, requested = None, False
    while (pid := _ask(places, "ping")) is None:
        # A held lock is a daemon that is about to answer, or to exit.
        if not (requested or is_running(places) or is_listening(places)):
            if service.is_installed():
                service.start()
                requested = True
            elif child is None:
                child = _spawn(places, env)
            elif child.poll() is not None:
                raise StateError(f"the daemon could not start; see {places.log}")
        if time.monotonic() > deadline:
            raise StateError(f"the daemon did not answer; see {places.log}")
        time.sleep(_POLL_SECONDS)
    return pid


def _ask(places: Places, verb: str) -> int | None:
    """Send `ping` or `stop`. Returns the daemon's pid, or None if no current daemon listens."""
    answer = _exchange(places, verb)
    return int(answer) if answer else None


def _exchange(places: Places, verb: str) -> bytes | None:
    try:
        with closing(connect(str(places.state))) as connection:
            # With no daemon behind it, the socket is systemd's, which first has to start one.
            connection.settimeout(_ANSWER_SECONDS if is_running(places) else _START_SECONDS)
            kind, payload = converse(connection, request(verb, []))
    except (FileNotFoundError, ConnectionRefusedError):
        return None
    except TimeoutError:
        raise StateError(_stuck(places)) from None
    return payload[1:] if kind == EXIT else None


def _holder(places: Places) -> int | None:
    written = places.daemon_lock.read_text(encoding="ascii").strip()
    return int(written) if written else None


def _stuck(places: Places) -> str:
    if not is_running(places):
        return "the service did not start the daemon; see `journalctl --user -u praxisd`"
    pid = _holder(places)
    return f"the daemon (pid {pid}) does not answer; end it with `kill -9 {pid}`"


def _spawn(places: Places, env: Mapping[str, str]) -> subprocess.Popen[bytes]:
    with open(os.open(places.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "ab") as log:
        return subprocess.Popen(
            [*DAEMON, "--on-demand"],
            env={**env, "PRAXISD_HOME": str(places.state)},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
