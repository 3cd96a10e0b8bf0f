"""`status`."""

from praxisd.commands.call import Call
from praxisd.commands.dashboard import dashboard, report
from praxisd.commands.declare import command, docs_option, format_option


@command("status", "status --format json")
@docs_option
@format_option
def status(call: Call, docs: str | None, as_json: bool) -> None:
    """Show the dashboard: counts against limits, flow, stale entries and sessions."""
    state = call.journal(docs)
    if as_json:
        call.say_json(report(call, state))
    else:
        call.say(*dashboard(call, state))
