"""The `[signals]` table."""

from praxisd.settings.table import Table


class SignalSettings(Table, frozen=True):
    pass
