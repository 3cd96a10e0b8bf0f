"""Finding the one entry that an id or a piece of a title means."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from praxisd.core.state import JournalState
from praxisd.errors import PraxisError
from praxisd.journal.ledger import Record
from praxisd.text import quoted

_LISTED = 8


class Found(NamedTuple):
    state: JournalState
    record: Record


def find(states: list[JournalState], wanted: str, prefer: Callable[[Record], bool]) -> Found:
    """Where several entries fit, the `prefer`red ones are the only ones considered."""
    name = _plain(wanted)
    for state in states:
        item = state.by_id.get(name)
        if record := item.record if item else next((r for r in state.gone if r.id == name), None):
            return Found(state, record)
    fitting = [found for found in _all(states) if name and name in _plain(found.record.title)]
    fitting = [found for found in fitting if prefer(found.record)] or fitting
    fitting = [found for found in fitting if _plain(found.record.title) == name] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if not fitting:
        raise PraxisError(f"no entry has the id or title {quoted(wanted)}; try `praxisctl search`")
    lines = [
        f"{record.id}  {record.role}  {quoted(record.title)}" for _, record in fitting[:_LISTED]
    ]
    more = [f"and {len(fitting) - _LISTED} more"] if len(fitting) > _LISTED else []
    raise PraxisError(
        "\n".join([f"{quoted(wanted)} fits several entries; give an id:", *lines, *more])
    )


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _all(states: list[JournalState]) -> Iterator[Found]:
    for state in states:
        present = (record for document in state.documents for record in document.records)
        yield from (Found(state, record) for record in (*present, *state.gone))
