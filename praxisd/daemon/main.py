"""`praxisd`: takes the lock, serves until it is told to stop, and cleans up."""

import os
import signal
import sys
import time
from contextlib import ExitStack, closing

import anyio
import click
import structlog

from praxisctl import VERSION
from praxisd.clock import Clock
from praxisd.core.core import Core
from praxisd.daemon import logs
from praxisd.daemon.life import Life
from praxisd.daemon.listener import listen
from praxisd.daemon.server import Server
from praxisd.daemon.sweep import sweep_regularly
from praxisd.daemon.watcher import Watcher
from praxisd.errors import PraxisError, StateError
from praxisd.files import locked
from praxisd.places import Places

log = structlog.get_logger()


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--on-demand", is_flag=True, help="Log to the state folder, and end when unused.")
@click.version_option(VERSION, prog_name="praxisd", message="%(prog)s %(version)s")
def main(on_demand: bool) -> None:
    """Run the daemon in the foreground. `praxisctl` starts one by itself when it needs to."""
    try:
        run(Places.of(os.environ), on_demand=on_demand)
    except (PraxisError, OSError) as error:
        sys.exit(f"praxisd: {error}")


def run(places: Places, clock: Clock = time.time, *, on_demand: bool = False) -> None:
    """Never returns normally: the lock must be held until the process is gone."""
    places.prepare_state()
    with ExitStack() as stack:
        lock = _take_lock(places, stack)
        logs.configure(places.log if on_demand else None)
        with closing(Core(places, clock, resident=True)) as core:
            life = Life(core, lock, on_demand=on_demand)
            anyio.run(_serve, core, life)
        log.info("stopped", reason=life.reason)
        os._exit(0)


def _take_lock(places: Places, stack: ExitStack) -> int:
    # A client that only looks whether the lock is held holds it for an instant.
    for _ in range(20):
        try:
            lock = stack.enter_context(locked(places.daemon_lock, wait=False))
        except BlockingIOError:
            time.sleep(0.01)
        else:
            os.ftruncate(lock, 0)
            os.write(lock, b"%d\n" % os.getpid())
            return lock
    raise StateError("a daemon is running already; `praxisctl stop` ends it")


async def _serve(core: Core, life: Life) -> None:
    watcher = Watcher(core)
    with listen(core.places) as listener:
        life.begin()
        log.info("started", version=VERSION, pid=os.getpid())
        async with anyio.create_task_group() as background:
            background.start_soon(_stop_on_signal, life)
            background.start_soon(watcher.run)
            background.start_soon(sweep_regularly, core, life, watcher.aim)
            await Server(core, life, listener, watcher).serve()
            watcher.stop()
            background.cancel_scope.cancel()


async def _stop_on_signal(life: Life) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
        async for number in signals:
            life.end(signal.Signals(number).name)
