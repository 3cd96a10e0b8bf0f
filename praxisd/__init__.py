"""praxisd looks after the notes that AI agents keep for themselves.

`Journal` gives a folder's pipeline, reflection and outcomes; `Monitor` scores any texts.
"""

from importlib import import_module

# A hook with no daemon imports this package, so a name is loaded only when it is asked for.
# Type checkers read the same names from `__init__.pyi`.
_EXPORTS = {
    "api": ("Document", "Entry", "Journal", "Pipeline", "transcript_cost"),
    "errors": ("PraxisError",),
    "outcomes.calibration": ("Advice",),
    "outcomes.outcome": ("Cost", "Outcome"),
    "outcomes.summary": ("Summary",),
    "reflection.health": ("Finding", "Health"),
    "reflection.monitor": ("Monitor",),
    "reflection.score": ("Score",),
    "reflection.signals": ("Signal",),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'praxisd' has no attribute {name!r}")
    return getattr(import_module(f"praxisd.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
