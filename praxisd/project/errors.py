"""The one way in which a project command fails."""

from typing import Literal, TypeAlias

from praxisd.errors import PraxisError

Code: TypeAlias = Literal[
    "invalid_request",
    "state_not_initialized",
    "state_read_failed",
    "state_write_failed",
    "malformed_state",
    "invalid_state",
    "unsupported_format",
    "unsafe_state_path",
    "lock_timeout",
    "revision_conflict",
    "section_conflict",
    "decision_conflict",
    "invalid_task",
    "unknown_task",
    "invalid_decision",
    "unknown_decision",
    "invalid_transition",
    "unknown_section",
    "invalid_evidence",
    "invalid_project_model",
    "project_model_render_failed",
    "decision_render_failed",
]


class ProjectError(PraxisError):
    """Scripts depend on the code. The message is for people."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def require_text(code: Code, **values: str | list[str] | None) -> None:
    """Refuse a blank argument. None is one that was not given."""
    for name, value in values.items():
        texts = [value] if isinstance(value, str) else value or []
        if not all(text.strip() for text in texts):
            raise ProjectError(code, f"--{name.replace('_', '-')} must not be blank")


def require_choice(code: Code, name: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise ProjectError(code, f"--{name} must be one of {', '.join(choices)}, not {value!r}")


def require_revision(code: Code, what: str, actual: int, expected: int | None) -> None:
    if actual != expected:
        given = "and no expected revision was given" if expected is None else f"not {expected}"
        raise ProjectError(
            code, f"{what} is at revision {actual}, {given}. Read it again before you retry"
        )
