"""What the client does when no daemon gave the answer: start one, or answer by itself."""

import _socket
import os

from praxisctl import (
    EXIT,
    RESTART,
    RUN_HERE,
    connect,
    converse,
    give_up,
    is_hook,
    request,
    state_folder,
    write,
)

_BROKE_OFF = (
    b"praxisctl: the daemon ended before it had answered. Check the result, and try again.\n"
)


def run(argv: list[str], outcome: tuple[int, bytes] | OSError) -> int:
    """`outcome` is how the first attempt ended."""
    hook = is_hook(argv)
    if isinstance(outcome, OSError):
        # Any other error, such as a sandbox's EPERM, does not mean that the daemon is down.
        down = isinstance(outcome, FileNotFoundError | ConnectionRefusedError)
        outcome = (RESTART if down and (hook or _is_for_daemon(argv)) else RUN_HERE, b"")
    if outcome[0] == RESTART:
        outcome = _ask_new_daemon(argv)
    if outcome[0] in (RUN_HERE, RESTART):
        outcome = _answer_hook(argv) if hook else (EXIT, bytes([_answer(argv)]))
    if outcome[0] == EXIT:
        return outcome[1][0]
    if hook:
        give_up()
    write(2, _BROKE_OFF)
    return 1


def _is_for_daemon(argv: list[str]) -> bool:
    from praxisd.commands.cli import runs_in_daemon

    return runs_in_daemon(argv)


def _ask_new_daemon(argv: list[str]) -> tuple[int, bytes]:
    from praxisd.errors import PraxisError
    from praxisd.launch import start_daemon
    from praxisd.places import Places

    try:
        start_daemon(Places.of(os.environ), os.environ)
        connection = connect(state_folder(os.environ))
    except (OSError, PraxisError):
        return RUN_HERE, b""
    return converse(connection, request("run", argv))


def _answer(argv: list[str]) -> int:
    from praxisd.commands.local import run_here

    return run_here(argv)


def _answer_hook(argv: list[str]) -> tuple[int, bytes]:
    """A child answers, so that its work goes on if the hook has to end first."""
    ours, theirs = _socket.socketpair()
    if os.fork() == 0:
        try:
            ours.close()
            os.setsid()
            nowhere = os.open(os.devnull, os.O_RDWR)
            for descriptor in (0, 1, 2):
                os.dup2(nowhere, descriptor)

            from praxisd.commands.local import serve_one

            serve_one(theirs)
        finally:
            os._exit(0)
    theirs.close()
    return converse(ours, request("run", argv))
