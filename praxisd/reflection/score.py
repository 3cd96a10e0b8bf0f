"""A score, apart from the code that makes one: a hook reads scores far more often."""

from msgspec import Struct


class Score(Struct, frozen=True, kw_only=True):
    """What was measured in one text. Shares run from 0 to 1."""

    words: int
    vocabulary_diversity: float | None  # of it and the four before it; None under 50 words
    novelty: float  # the share of its phrases that are new
    overlap: float  # the share of its phrases that the most similar text has
    new_questions: int
    references: int  # concrete, and not among those of the five texts before it
    unfound: int  # paths and commits that the repository does not have
    repetition: float  # 0 is the writer's normal, 1 a plain repeat
    vagueness: float  # 0 is grounded, 1 cites nothing where the writer should
    resembles: int  # how many texts back the most similar one is; 0 if there is none
