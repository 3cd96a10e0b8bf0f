"""Failures that a user can act on. Each message names the cause and the next step.

PraxisError
├── SettingsError   a settings file does not parse, or holds a wrong value
├── DocumentError   a document cannot be read, or is past a limit
└── StateError      the state folder or the database cannot be used
"""

import errno


class PraxisError(Exception):
    pass


class SettingsError(PraxisError):
    pass


class DocumentError(PraxisError):
    pass


class StateError(PraxisError):
    pass


def cause_of(error: OSError) -> str:
    denied = error.errno in (errno.EROFS, errno.EPERM)
    return f"{error.strerror or error}{'. In a sandbox, run this outside it' if denied else ''}"
