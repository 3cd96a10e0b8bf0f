"""What every table of the settings file has in common."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

Count: TypeAlias = Annotated[int, Meta(ge=0)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, not a silent default."""
