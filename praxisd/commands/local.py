"""Runs a command in the caller's own process, as the daemon would."""

import os
from _socket import socket
from contextlib import closing

import praxisctl
from praxisd.commands import cli
from praxisd.commands.call import Call
from praxisd.commands.wire import Wire
from praxisd.core.core import Core
from praxisd.notify.surroundings import Surroundings
from praxisd.places import Places


class _Terminal:
    def write(self, descriptor: int, data: bytes) -> None:
        praxisctl.write(descriptor, data)

    def read(self) -> bytes:
        return os.read(0, praxisctl.CHUNK)

    def confirm(self) -> bool:
        return True


def run_here(argv: list[str]) -> int:
    if instruction := os.environ.get("_PRAXISCTL_COMPLETE"):
        from click.shell_completion import shell_complete

        return shell_complete(cli.root, {}, "praxisctl", "_PRAXISCTL_COMPLETE", instruction)
    with closing(Core(Places.of(os.environ))) as core:
        core.part(Surroundings).env = os.environ
        cwd, columns = praxisctl.working_directory(), praxisctl.terminal_columns()
        try:
            return cli.run(argv, Call(core, _Terminal(), cwd, os.environ, columns))
        except BrokenPipeError:
            return 0


def serve_one(connection: socket) -> None:
    """Answer the one request that arrives on `connection`."""
    wire = Wire(connection)
    with closing(Core(Places.of(os.environ))) as core:
        request = wire.request()
        status = cli.run(request.argv, wire.call(core, request))
    wire.send(praxisctl.EXIT, bytes([status]))
