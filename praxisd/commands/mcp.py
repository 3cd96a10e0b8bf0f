"""`mcp`."""

from importlib.util import find_spec

from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option
from praxisd.errors import PraxisError


@command("mcp", "mcp --docs ~/notes", local=True)
@docs_option
def mcp(call: Call, docs: str | None) -> None:
    """Serve the entry commands as MCP tools, on standard input and output.

    It is for agents in a sandbox, and for hosts that have no hooks.
    """
    if not find_spec("mcp"):
        raise PraxisError(
            "this needs the mcp extra. Install praxisd again with it; "
            "in a clone, that is `uv tool install --force '.[mcp]'`"
        )

    from praxisd.commands.mcp_server import serve

    serve(call, str(call.root(docs)) if docs else None)
