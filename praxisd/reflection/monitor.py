"""Scores any series of texts, in memory."""

from collections import deque
from os import PathLike
from pathlib import Path

from praxisd.errors import PraxisError
from praxisd.journal.git import repository_of
from praxisd.reflection.health import Health, finding_of, health_of
from praxisd.reflection.passage import Passage, passage_of
from praxisd.reflection.references import missing_from
from praxisd.reflection.score import Score
from praxisd.reflection.scoring import HISTORY, score
from praxisd.reflection.signals import written_signals
from praxisd.reflection.verdict import rut_in

REMEMBERED = 200  # scores


class Monitor:
    """Watches one writer's texts, such as a model's replies. It stores nothing.

    With a `repository`, a cited path or commit that is not in it earns nothing. Without
    `expect_evidence`, citing nothing counts only against a writer who usually cites.
    """

    def __init__(
        self, repository: str | PathLike[str] | None = None, *, expect_evidence: bool = True
    ) -> None:
        self._repository = None if repository is None else repository_of(Path(repository).resolve())
        if repository is not None and not self._repository:
            raise PraxisError(f"{repository} is not in a git repository")
        self._expect_evidence = expect_evidence
        self._passages: deque[Passage] = deque(maxlen=HISTORY)
        self._scores: deque[Score] = deque(maxlen=REMEMBERED)
        self._ids: deque[str] = deque(maxlen=REMEMBERED)
        self._added = 0

    def add(self, text: str, id: str | None = None) -> Score:
        """Score a text against the earlier ones. Findings call it `id`, or its number from 1."""
        passage = passage_of(text)
        missing = missing_from(self._repository, passage.references) if self._repository else ()
        result = score(
            passage,
            list(self._passages),
            self._scores,
            missing=missing,
            expect_evidence=self._expect_evidence,
        )
        self._added += 1
        self._passages.append(passage)
        self._scores.append(result)
        self._ids.append(str(self._added) if id is None else id)
        return result

    def health(self) -> Health:
        """The verdict on the texts so far."""
        scores = list(self._scores)
        rut = rut_in(scores)
        findings = [finding_of(rut, self._ids, scores)] if rut else []
        return health_of(len(scores), written_signals(scores), findings)
