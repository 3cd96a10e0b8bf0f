"""The `[notify]` and `[intents]` tables."""

from praxisd.settings.table import Table


class NotifySettings(Table, frozen=True):
    pass


class IntentSettings(Table, frozen=True):
    pass
