"""`start` and `stop`."""

from praxisd.commands.call import Call
from praxisd.commands.declare import command, format_option
from praxisd.launch import start_daemon, stop_daemon


@command("start", local=True)
@format_option
def start(call: Call, as_json: bool) -> None:
    """Start the daemon, unless it is running. Other commands do this by themselves."""
    pid = start_daemon(call.core.places, call.env)
    if as_json:
        call.say_json({"pid": pid, "socket": str(call.core.places.socket)})
    else:
        call.say(f"praxisd is running (pid {pid}).")


@command("stop", local=True)
@format_option
def stop(call: Call, as_json: bool) -> None:
    """Stop the daemon, and return once it has exited."""
    stopped = stop_daemon(call.core.places)
    if as_json:
        call.say_json({"stopped": stopped})
    else:
        call.say("praxisd has stopped." if stopped else "praxisd was not running.")
