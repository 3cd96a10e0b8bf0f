"""Accepts callers and answers each in a worker thread."""

import os
import socket
from contextlib import suppress

import anyio
import structlog
from anyio.abc import TaskGroup
from msgspec import json

from praxisctl import EXIT, RESTART, RUN_HERE, VERSION
from praxisd.commands import cli
from praxisd.commands.call import RunHere
from praxisd.commands.wire import BadRequest, Request, Wire
from praxisd.core.core import Core
from praxisd.daemon.life import OUTDATED, Life
from praxisd.daemon.listener import Listener, peer_uid
from praxisd.daemon.logs import failure
from praxisd.daemon.sweep import Sweeper
from praxisd.launch import DaemonInfo
from praxisd.notify import desktop
from praxisd.places import config_file

log = structlog.get_logger()

_WORKERS = 256
_GRACE_SECONDS = 5


class Server:
    def __init__(self, core: Core, life: Life, listener: Listener, sweeper: Sweeper) -> None:
        self._core = core
        self._life = life
        self._listener = listener
        self._sweeper = sweeper
        self._workers = anyio.CapacityLimiter(_WORKERS)

    async def serve(self) -> None:
        """Until the daemon's life ends, and the callers it has then are answered."""
        async with anyio.create_task_group() as callers:
            async with anyio.create_task_group() as accepting:
                accepting.start_soon(self._accept_always, callers)
                await self._life.ended()
                accepting.cancel_scope.cancel()
            self._listener.withdraw()
            with suppress(OSError):
                while not self._listener.is_inherited:
                    self._accept(callers)
            callers.cancel_scope.deadline = anyio.current_time() + _GRACE_SECONDS

    async def _accept_always(self, callers: TaskGroup) -> None:
        while True:
            await anyio.wait_readable(self._listener.socket)
            try:
                self._accept(callers)
            except BlockingIOError:
                pass
            except OSError as error:
                # Out of descriptors, most likely; some will be free again soon.
                log.warning("cannot accept", **failure(error))
                await anyio.sleep(0.1)

    def _accept(self, callers: TaskGroup) -> None:
        callers.start_soon(self._attend, self._listener.socket.accept()[0])

    async def _attend(self, connection: socket.socket) -> None:
        await anyio.to_thread.run_sync(
            self._answer, connection, limiter=self._workers, abandon_on_cancel=True
        )
        if self._sweeper.has_new_journals():
            await anyio.to_thread.run_sync(self._sweeper.aim_at_journals, abandon_on_cancel=True)

    def _answer(self, connection: socket.socket) -> None:
        with connection, suppress(OSError):
            if peer_uid(connection) != os.geteuid():
                log.warning("refused a caller of another user")
                return
            wire = Wire(connection)
            try:
                wire.send(*self._respond(wire, wire.request()))
                return
            except OSError:
                raise
            except BadRequest as error:
                message = str(error)
            except Exception as error:
                log.error("a request failed", **failure(error))
                message = f"an internal error ({type(error).__name__}); see {self._core.places.log}"
            wire.write(2, f"praxisctl: {message}\n".encode(errors="replace"))
            wire.send(EXIT, b"\1")

    def _respond(self, wire: Wire, request: Request) -> tuple[int, bytes]:
        core, life = self._core, self._life
        life.last_used = core.clock()
        outdated = life.install.is_outdated_by(request.version, request.client)
        if request.verb == "info":
            return EXIT, b"\0" + json.encode(self._info(outdated))
        if request.verb == "stop":
            life.end("asked to stop")
        # The service would only start this install again, so it does not make way for another.
        elif life.reason or (outdated and (life.mode != "service" or life.install.was_upgraded())):
            life.end(OUTDATED)
            return RESTART, b""
        if request.verb != "run":
            return EXIT, b"\0%d" % os.getpid()
        # The daemon obeys only its own settings, whatever file a caller names.
        foreign = config_file(request.env) != str(core.places.config)
        if outdated or foreign or cli.is_local(request.argv):
            return RUN_HERE, b""
        try:
            return EXIT, bytes([cli.run(request.argv, wire.call(core, request))])
        except RunHere:
            return RUN_HERE, b""

    def _info(self, outdated: bool) -> DaemonInfo:
        watchers = (self._sweeper.journals, self._sweeper.projects)
        return DaemonInfo(
            pid=os.getpid(),
            version=VERSION,
            outdated=outdated,
            supervised=self._life.mode == "service",
            settings=str(self._core.places.config),
            folders=sum(len(watcher.folders) for watcher in watchers),
            watcher_error=watchers[0].error or watchers[1].error,
            desktop=desktop.address_in(os.environ) is not None,
        )
