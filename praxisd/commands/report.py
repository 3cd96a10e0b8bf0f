"""`report`."""

from pathlib import Path

import click

from praxisd.commands.call import Call
from praxisd.commands.declare import command, docs_option, format_option
from praxisd.errors import PraxisError
from praxisd.files import replace_file
from praxisd.report.page import OPENING, page


@command("report", "report --output ~/journal.html", local=True)
@click.option(
    "--output",
    "-o",
    metavar="FILE",
    help="Where to write it; - is standard output. Default: report.html in the state folder.",
)
@docs_option
@format_option
def report(call: Call, output: str | None, docs: str | None, as_json: bool) -> None:
    """Write one HTML page: flow, waiting, limits, reflection, outcomes and the project."""
    state = call.journal(docs)
    text = page(call.core, state, str(state.root) if docs else call.cwd, call.now)
    if output == "-":
        call.say(text.rstrip())
        return
    # Not the working directory, where a page of private notes could be committed by accident.
    path = call.path(output) if output else call.core.places.state / "report.html"
    if path.exists() and not _may_replace(path):
        raise PraxisError(f"{path} exists and is not a report; name another file with --output")
    replace_file(path, text.encode(errors="replace"), durable=False)
    if as_json:
        call.say_json({"path": str(path)})
    else:
        call.say(f"Report written: {path}")


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(OPENING)) in (b"", OPENING.encode())
