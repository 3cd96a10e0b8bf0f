"""The command line of `project`. It is argparse's, because scripts rely on those conventions."""

from argparse import SUPPRESS, ArgumentParser, HelpFormatter, Namespace
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NoReturn, TypeAlias

from praxisctl import VERSION
from praxisd.commands.declare import Shown
from praxisd.project import decisions, tasks
from praxisd.project.errors import ProjectError

Flag: TypeAlias = tuple[str, dict[str, Any]]
_PROGRAM = "praxisctl project"


def _flag(name: str, meaning: str, metavar: str = "TEXT", **settings: Any) -> Flag:
    return name, {"help": meaning, "metavar": metavar, **settings}


_required = partial(_flag, required=True)
_repeated = partial(_flag, action="append", default=[])


def _switch(name: str, meaning: str, **settings: Any) -> Flag:
    return name, {"help": meaning, "action": "store_true", **settings}


def _optional(flag: Flag) -> Flag:
    return flag[0], flag[1] | {"required": False}


_BRIEF = _switch("--brief", "reply with the revision in place of the whole state", default=SUPPRESS)
_CWD = _flag("--cwd", "a directory in the project (default: this one)", "DIR", default=".")
_REVISION = _required("--expected-revision", "the state's revision, as last read", "N", type=int)
_HOST = _required("--host", "the agent host, such as claude or codex", "HOST")
_CONVERSATION = _flag("--conversation-id", "the host's id for the conversation", "ID")
_TASK = _required("--task-id", "the task", "ID")
_TITLE = _required("--title", "a short name")
_SECTION = _required("--section-id", "lower-case letters, digits and hyphens", "ID")
_SECTION_REVISION = _required(
    "--expected-section-revision", "the revision of the section, if it exists", "N", type=int
)
_DECISION = (
    _required("--decision-id", "the decision", "ID"),
    _required("--expected-decision-revision", "its revision, as last read", "N", type=int),
)

SUBCOMMANDS: dict[str, tuple[str, Sequence[Flag]]] = {
    "show": (
        "Show a person the tasks, open decisions and stale sections.",
        [_flag("--format", "text or json", "FORMAT", choices=("text", "json"), default="text")],
    ),
    "status": ("Say whether the project is enabled, and give its state.", []),
    "enable": (
        "Enable the project, or resume it.",
        [_optional(_REVISION), _switch("--agents-fallback", "also add the block to AGENTS.md")],
    ),
    "disable": ("Pause the project if it is on. Its records stay.", [_optional(_REVISION)]),
    "pause": ("Pause the project at a known revision.", [_REVISION]),
    "task-create": ("Begin a task.", [_REVISION, _HOST, _CONVERSATION, _optional(_TITLE)]),
    "task-update": (
        "Change a task's stage, status, pending choices or title.",
        [
            _REVISION,
            _TASK,
            _flag("--stage", ", ".join(tasks.STAGES), "STAGE"),
            _flag("--status", ", ".join(tasks.STATUSES), "STATUS"),
            _flag("--pending-choice", "the whole new list; none clears it", nargs="*"),
            _optional(_TITLE),
        ],
    ),
    "task-rebind": (
        "Hand a task to another conversation, when the user says so.",
        [_REVISION, _TASK, _HOST, _CONVERSATION],
    ),
    "map-status": ("List the sections of the project model, as last recorded.", []),
    "map-upsert": (
        "Write or refresh a section.",
        [
            _SECTION,
            _TITLE,
            _required("--content", "what is true of the code"),
            _repeated(
                "--evidence",
                "the files it rests on, relative to the project's root",
                "PATH",
                action="extend",
                nargs="*",
            ),
            _optional(_SECTION_REVISION),
        ],
    ),
    "map-remove": ("Remove a section.", [_SECTION, _SECTION_REVISION]),
    "map-check": ("Compare the evidence with the files, and record what is stale.", []),
    "map-render": ("Write .praxis/code.md again.", []),
    "decision-status": ("List the decisions and the scopes they block.", [_optional(_TASK)]),
    "decision-create": (
        "Open a decision.",
        [
            _TASK,
            _required("--class", " or ".join(decisions.CLASSES), "CLASS", dest="kind"),
            _TITLE,
            _required("--context", "why it has to be decided"),
            _flag("--user-proposal", "the user's own idea"),
            _flag("--praxis-challenge", "the agent's objection"),
            _repeated("--verified-constraint", "a fact that was checked; repeatable"),
            _repeated("--alternative", "an option that was discussed; repeatable"),
            _repeated("--blocked-scope", "work that waits for the answer; repeatable"),
            # In Praxis, which has no --brief, this prefix is unique.
            _repeated("--b", SUPPRESS, dest="blocked_scope"),
        ],
    ),
    "decision-select": (
        "Record what the user chose.",
        [
            *_DECISION,
            _required("--selected-decision", "the choice"),
            _flag("--user-reasoning", "only if the user gave any"),
            _repeated("--accepted-tradeoff", "a cost that the user accepted; repeatable"),
        ],
    ),
    "decision-implemented": (
        "Record that the choice was built.",
        [*_DECISION, _required("--result", "what was built")],
    ),
    "decision-verify": (
        "Record that what was built passed its check.",
        [*_DECISION, _required("--result", "what was run, and what was seen")],
    ),
    "decision-supersede": (
        "Replace a decision with another.",
        [*_DECISION, _required("--superseding-decision-id", "the one that stands now", "ID")],
    ),
    "decision-abandon": ("Give up a decision.", _DECISION),
    "decision-evidence": (
        "Add later evidence to a decision.",
        [*_DECISION, _required("--evidence", "a note and its source; repeatable", action="append")],
    ),
    "decision-render": ("Write .praxis/decisions.md again.", []),
    "recovery-status": ("Say which task a conversation was on.", [_HOST, _CONVERSATION]),
    "agents-fallback": (
        "Add the block to AGENTS.md, or remove it.",
        [_switch("--install", "add it"), _switch("--remove", "take it out")],
    ),
    "doctor": (
        "Inspect how recovery reaches a host.",
        [
            _flag("--host", "the agent host (default: codex)", "HOST", default="codex"),
            _flag("--plugin-root", "the folder of an installed plugin", "DIR"),
            _flag("--host-config", "the host's settings file", "FILE"),
        ],
    ),
}


class _Parser(ArgumentParser):
    """Raises where argparse would print and exit: in the daemon, neither reaches the caller."""

    def __init__(self, **settings: Any) -> None:
        formatter = partial(HelpFormatter, width=90, max_help_position=36)
        super().__init__(formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        raise ProjectError("invalid_request", f"{message}. See `{self.prog} --help`")

    def print_help(self, file: object = None) -> NoReturn:
        raise Shown(self.format_help().rstrip())


@cache
def _parser() -> _Parser:
    parser = _Parser(
        prog=_PROGRAM,
        description="A repository's tasks, decisions and verified notes. Every subcommand but "
        "`show` answers with one line of JSON, and exits 2 if that is an error.",
        epilog=f"For example:  {_PROGRAM} enable;  {_PROGRAM} show",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.add_argument(_BRIEF[0], **_BRIEF[1])
    subcommands = parser.add_subparsers(dest="subcommand", metavar="SUBCOMMAND")
    for name, (meaning, flags) in SUBCOMMANDS.items():
        subcommand = subcommands.add_parser(name, help=meaning, description=meaning)
        for flag, settings in (*flags, _CWD, _BRIEF):
            subcommand.add_argument(flag, **settings)
    return parser


def parse(arguments: tuple[str, ...]) -> Namespace:
    given = _parser().parse_args(arguments, Namespace(brief=False))
    if given.version:
        raise Shown(f"{_PROGRAM} {VERSION}, compatible with Praxis 0.1.0a0")
    if not given.subcommand:
        _parser().print_help()
    for name, value in vars(given).items():
        if name != "cwd" and not all(map(_is_utf8, value if isinstance(value, list) else [value])):
            _parser().error(f"--{name.replace('_', '-')} is not UTF-8")
    if given.subcommand == "agents-fallback" and given.install == given.remove:
        _parser().error("agents-fallback takes exactly one of --install and --remove")
    return given


def _is_utf8(value: object) -> bool:
    return not isinstance(value, str) or value.encode(errors="replace").decode() == value
