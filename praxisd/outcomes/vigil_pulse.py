"""Taking over the outcomes that vigil-pulse kept."""

from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from praxisd.errors import PraxisError
from praxisd.journal.source import digest
from praxisd.outcomes.outcome import MAX_TEXT, RESULTS, Cost, Outcome, checked, label
from praxisd.outcomes.transcripts import Count

# Its tracker writes the first, and its calibration reads the second.
FILES = ("caliber/outcomes.json", "pulse/outcomes.json")
_MAX_BYTES = 64_000_000


class _Record(Struct):
    timestamp: str
    task_id: str = ""
    description: str | None = None
    outcome: str | None = None
    domain: str | None = None
    task_type: str | None = None
    tokens_used: Count | None = None
    tool_rounds: Count | None = None


class _File(Struct):
    outcomes: list[Raw]


def read_outcomes(path: Path) -> dict[str, Outcome]:
    """Each outcome, under a key by which importing it again is recognised."""
    if not path.is_file():
        raise PraxisError(f"{path} is not a file")
    if path.stat().st_size > _MAX_BYTES:
        raise PraxisError(f"{path} is larger than {_MAX_BYTES // 10**6} MB; split it")
    where = ""
    try:
        rows = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=_File).outcomes
        found = {}
        for number, row in enumerate(rows, 1):
            where = f"outcome {number}: "
            record = msgspec.json.decode(row, type=_Record, strict=False)
            key = digest(msgspec.json.encode(record))
            while key in found:
                key = digest(key.encode())
            found[key] = _converted(record)
    except (ValueError, OverflowError, RecursionError, PraxisError) as error:
        raise PraxisError(f"{path} is not vigil-pulse's outcomes.json ({where}{error})") from None
    return found


def _converted(record: _Record) -> Outcome:
    moment = datetime.fromisoformat(record.timestamp.strip())
    stated = label(record.outcome or "")
    cost = Cost(tokens=record.tokens_used or 0, tool_rounds=record.tool_rounds or 0)
    intended = (record.description or "").strip() or record.task_id.strip() or "(not described)"
    return checked(
        Outcome(
            time=moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(),
            intended=intended[:MAX_TEXT],
            result=next((result for result in RESULTS if result == stated), "unknown"),
            type=label(record.task_type or ""),
            domain=label(record.domain or ""),
            cost=None if record.tokens_used is None else cost,
        )
    )
