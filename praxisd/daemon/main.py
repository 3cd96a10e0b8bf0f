"""`praxisd`: takes the lock, serves until it is told to stop, and cleans up."""

import os
import signal
import sys
import time
from contextlib import ExitStack, closing, suppress

import anyio
import click
import structlog

from praxisctl import VERSION
from praxisd.clock import Clock
from praxisd.core.core import Core
from praxisd.daemon import logs
from praxisd.daemon.activation import Activation
from praxisd.daemon.delivery import Delivery
from praxisd.daemon.life import OUTDATED, REPLACED, Life, Mode
from praxisd.daemon.listener import listen
from praxisd.daemon.server import Server
from praxisd.daemon.sweep import Sweeper
from praxisd.errors import PraxisError, StateError
from praxisd.files import locked
from praxisd.notify.surroundings import Surroundings
from praxisd.places import Places
from praxisd.service import service_of
from praxisd.service.manager import DAEMON

log = structlog.get_logger()


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--on-demand", is_flag=True, help="Log to the state folder, and end when unused.")
@click.option("--service", is_flag=True, help="Run under systemd or launchd.")
@click.version_option(VERSION, prog_name="praxisd", message="%(prog)s %(version)s")
def main(on_demand: bool, service: bool) -> None:
    """Run the daemon in the foreground. `praxisctl` starts one by itself when it needs to."""
    mode: Mode = "service" if service else "on demand" if on_demand else "foreground"
    try:
        run(Places.of(os.environ), mode=mode)
    except (PraxisError, OSError) as error:
        sys.exit(f"praxisd: {error}")


def run(places: Places, clock: Clock = time.time, *, mode: Mode = "foreground") -> None:
    """Never returns normally: the lock must be held until the process is gone."""
    activation = Activation()
    if activation.socket:
        mode = "service"
    if mode != "service" and service_of(places, os.environ).is_installed():
        raise StateError("the service runs the daemon; `praxisctl service uninstall` ends that")
    places.prepare_state()
    with ExitStack() as stack:
        lock = _take_lock(places, stack)
        logs.configure(
            None if mode == "foreground" else places.log,
            to_stderr=mode == "foreground" or activation.socket is not None,
        )
        with closing(Core(places, clock, resident=True)) as core:
            core.part(Surroundings).env = os.environ
            life = anyio.run(_serve, core, lock, mode, activation)
            missed = mode == "on demand" and life.reason == REPLACED and life.has_audience()
        log.info("stopped", reason=life.reason)
        if missed:
            with suppress(OSError):
                os.execv(DAEMON[0], [*DAEMON, "--on-demand"])
        # A failure, to the service's manager, which then starts the new code.
        upgraded = mode == "service" and life.reason in (REPLACED, OUTDATED)
        os._exit(os.EX_TEMPFAIL if upgraded else 0)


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


async def _serve(core: Core, lock: int, mode: Mode, activation: Activation) -> Life:
    life, delivery = Life(core, lock, mode), Delivery(core)
    sweeper = Sweeper(core, life, delivery.bell.ring)
    with listen(core.places, activation.socket) as listener:
        log.info("started", version=VERSION, pid=os.getpid(), mode=mode)
        async with anyio.create_task_group() as background:
            background.start_soon(_stop_on_signal, life)
            background.start_soon(activation.feed_watchdog)
            background.start_soon(sweeper.run)
            background.start_soon(delivery.run)
            activation.tell("READY=1")
            await Server(core, life, listener, sweeper).serve()
            activation.tell("STOPPING=1")
            sweeper.stop()
            background.cancel_scope.cancel()
    return life


async def _stop_on_signal(life: Life) -> None:
    with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
        async for number in signals:
            life.end(signal.Signals(number).name)
