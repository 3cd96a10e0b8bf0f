"""The `[signals]` table."""

from praxisd.settings.table import Table


class SignalSettings(Table, frozen=True):
    pulse: bool = True  # tell the agent of a rut, and of a weak domain
    expect_evidence: bool = True  # of reflections, even from a writer who never cites
    transcripts: bool = True  # count tokens and tool rounds in them
