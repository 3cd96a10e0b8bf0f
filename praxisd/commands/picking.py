"""What the commands on entries share: naming an entry, and the right to change its journal."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from praxisd.commands.call import Call, RunHere
from praxisd.core import lookup
from praxisd.core.state import Item, JournalState
from praxisd.journal.ledger import Record
from praxisd.journal.roles import ROLES
from praxisd.text import one_line

if TYPE_CHECKING:
    from praxisd.core.editing import Desk

entry_argument = click.argument("entry")
role_type = click.Choice(list(ROLES), case_sensitive=False)


def is_present(record: Record) -> bool:
    return not record.gone


def is_live(record: Record) -> bool:
    return not (record.gone or record.closed)


def is_gone(record: Record) -> bool:
    return bool(record.gone or record.cut_from)


def journals(call: Call, docs: str | None) -> list[JournalState]:
    """The caller's journal, then any other that a pulse in this directory speaks of."""
    first = call.journal(docs)
    others = call.core.registry.covering(docs, call.cwd, call.env)
    return [first, *(call.core.refresh(root, call.now) for root in others if root != first.root)]


def pick(
    call: Call, docs: str | None, wanted: str, prefer: Callable[[Record], bool] = is_present
) -> lookup.Found:
    return lookup.find(journals(call, docs), wanted, prefer)


def claim(call: Call, root: Path) -> None:
    """The daemon changes only registered journals; for any other, the caller's own rights count."""
    if call.core.resident and root not in call.core.registry.journals:
        raise RunHere


def desk_for(call: Call, root: Path) -> "AbstractContextManager[Desk]":
    from praxisd.core import editing

    claim(call, root)
    return editing.desk_for(call.core, root, call.now)


def place(call: Call, item: Item) -> str:
    return f"{call.shown(item.document.path)}:{item.entry.first + 1}"


def name(call: Call, record: Record) -> str:
    return f"{call.paint(record.id, 'cyan')}  {one_line(record.title, 90)}"
