"""The client: forwards a command line to the daemon and prints what comes back.

It runs on every hook, so it imports only modules that the interpreter has loaded already, and
`_socket`. Whatever is needed when no daemon answers is in `fallback`. The wire format is in
docs/protocol.md.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import NoReturn

VERSION = "0.1.0"
PROTOCOL = "praxisd/1"
SOCKET_NAME = "praxisd.sock"
HOOK_COMMANDS = ("pulse", "checkpoint", "review")
HOOK_SECONDS = 0.85
CHUNK = 65536

# The daemon's frames.
OUT, ERR, READ, CONFIRM, EXIT, RUN_HERE, RESTART = b"oercxhs"

# The variables in which hosts give the conversation's id to a hook or to the agent's shell.
SESSION_VARIABLES = (
    "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CODEBUDDY_SESSION_ID", "GEMINI_SESSION_ID",
    "DSH_SESSION_ID",
)  # fmt: skip
FORWARDED = (
    "HOME", "XDG_CONFIG_HOME", "TZ", "TERM", "NO_COLOR", "FORCE_COLOR",
    "PRAXIS_ECHO_DOCS", "PRAXIS_ECHO_QUEUE", *SESSION_VARIABLES,
    "CLAUDE_PROJECT_DIR", "CODEBUDDY_PROJECT_DIR", "CURSOR_PROJECT_DIR",
    "CLAUDE_CONFIG_DIR", "CODEBUDDY_CONFIG_DIR", "CODEX_HOME", "DSH_HOME", "GEMINI_CLI_HOME",
)  # fmt: skip

# These must work when it is stuck, and must not wake it.
_ABOUT_THE_DAEMON = ("stop", "doctor", "service")
_LONGEST_SOCKET_PATH = 103
_LATE = b"praxisd could not check the notes in time. Any news comes with the next hook.\n"
_SLOW = b"praxisctl: still waiting for the daemon. If it is stuck, `praxisctl stop` says more.\n"
_PATIENCE_SECONDS = 15
_printed = False


def home_folder(env: "Mapping[str, str]") -> str:
    return env.get("HOME") or os.path.expanduser("~")


def state_folder(env: "Mapping[str, str]") -> str:
    if own := env.get("PRAXISD_HOME"):
        return own
    base = env.get("XDG_STATE_HOME", "")
    return (base if base.startswith("/") else home_folder(env) + "/.local/state") + "/praxisd"


def is_hook(argv: "list[str]") -> bool:
    hooked = "--hook" in argv or "\0--hook=" in "\0".join(argv)
    return hooked and argv[0] in HOOK_COMMANDS


def working_directory() -> str:
    try:
        return os.getcwd()
    except OSError:
        return "/"


def terminal_columns() -> int:
    """Zero if the output is not a terminal."""
    return (os.get_terminal_size(1).columns or 80) if os.isatty(1) else 0


def connect(state: str) -> _socket.socket:
    path = f"{state}/{SOCKET_NAME}"
    if os.stat(path).st_uid != os.geteuid():
        raise PermissionError(f"{path} belongs to another user")
    connection = _socket.socket(_socket.AF_UNIX)
    origin = None
    try:
        if len(os.fsencode(path)) > _LONGEST_SOCKET_PATH:
            origin, path = os.open(".", os.O_RDONLY), SOCKET_NAME
            os.chdir(state)
        connection.connect(path)
    except OSError:
        connection.close()
        raise
    finally:
        if origin is not None:
            os.fchdir(origin)
            os.close(origin)
    return connection


def request(verb: str, argv: "list[str]") -> bytes:
    env = os.environb
    fields = [PROTOCOL, verb, VERSION, __file__, working_directory(), str(terminal_columns())]
    body = os.fsencode("\0".join([*fields, str(len(argv)), *argv]))
    for name in set(map(str.encode, FORWARDED)).intersection(env):
        body += b"\0%b=%b" % (name, env[name])
    return len(body).to_bytes(4) + body


def write(descriptor: int, data: bytes) -> None:
    global _printed
    _printed = _printed or descriptor == 1
    view = memoryview(data)
    while view:
        view = view[os.write(descriptor, view) :]


def converse(connection: _socket.socket, message: bytes) -> "tuple[int, bytes]":
    """Send a request and obey the answer. Returns its last frame, or (0, b"") if it broke off."""
    pending = bytearray()
    try:
        connection.sendall(message)
        while data := connection.recv(1 << 20):
            pending += data
            while len(pending) >= 5 and len(pending) >= (end := 5 + int.from_bytes(pending[1:5])):
                kind, payload = pending[0], bytes(pending[5:end])
                del pending[:end]
                if kind in (OUT, ERR):
                    _print(1 if kind == OUT else 2, payload)
                elif kind == READ:
                    chunk = os.read(0, CHUNK)
                    connection.sendall(len(chunk).to_bytes(4) + chunk)
                elif kind == CONFIRM:
                    connection.sendall(b"\0\0\0\0")
                else:
                    return kind, payload
    except ConnectionError:
        pass
    return 0, b""


def _print(descriptor: int, data: bytes) -> None:
    try:
        write(descriptor, data)
    except BrokenPipeError:
        os._exit(0)  # the reader has all it wants, as with `| head`


def give_up(*_: object) -> "NoReturn":
    """End a hook that has no answer, without harming the session."""
    try:
        if sys.argv[1] == "pulse" and not _printed:
            write(1, _LATE)
    finally:
        os._exit(0)


def _say_slow(*_: object) -> None:
    if not _printed and sys.argv[1:2] != ["watch"]:
        write(2, _SLOW)


def _run(argv: "list[str]", hook: bool) -> int:
    outcome: tuple[int, bytes] | OSError = (RUN_HERE, b"")
    if (
        os.environ.get("PRAXISD_NO_DAEMON", "0") in ("", "0")
        and argv
        and argv[0] not in _ABOUT_THE_DAEMON
    ):
        try:
            connection = connect(state_folder(os.environ))
        except OSError as error:
            outcome = error
        else:
            outcome = converse(connection, request("run", argv))
            if outcome[0] == EXIT:
                return outcome[1][0]
            connection.close()

    from praxisctl import fallback

    if not hook:
        _signal.setitimer(_signal.ITIMER_REAL, 0)
    return fallback.run(argv, outcome)


def main() -> "NoReturn":
    argv = sys.argv[1:]
    hook = is_hook(argv)
    _signal.signal(_signal.SIGALRM, give_up if hook else _say_slow)
    _signal.setitimer(_signal.ITIMER_REAL, HOOK_SECONDS if hook else _PATIENCE_SECONDS)
    try:
        status = _run(argv, hook)
    except KeyboardInterrupt:
        status = 130
    except Exception:
        if hook:
            give_up()
        raise
    # Skipping the interpreter's own clean-up saves a tenth of the whole run.
    os._exit(0 if hook else status)
