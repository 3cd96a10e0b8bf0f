"""`project`: Praxis's subcommands, with its JSON replies and its exit statuses."""

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import click

from praxisctl import home_folder
from praxisd.commands import project_show
from praxisd.commands.call import Call, RunHere
from praxisd.commands.declare import Command
from praxisd.commands.project_grammar import parse
from praxisd.core.projects import Projects
from praxisd.project import agents_file, decisions, lock, model, projections, recovery, state, tasks
from praxisd.project.errors import ProjectError, require_text
from praxisd.project.folder import failing_as, find_root
from praxisd.project.reader import Survey
from praxisd.project.schema import State
from praxisd.project.state import Outcome, serialised
from praxisd.text import one_line

FAILED = 2
# The daemon answers these. A scan goes back to the caller as soon as it has something to write.
_QUERIES = ("show", "status", "map-status", "decision-status", "map-check", "recovery-status")


class _Unparsed(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.params = {"arguments": tuple(args)}
        return []


@click.command(cls=_Unparsed)
def project(call: Call, arguments: tuple[str, ...]) -> int:
    """Keep a repository's tasks, decisions and verified notes."""
    for_person = False
    try:
        given = parse(arguments)
        for_person = given.subcommand == "show" and given.format == "text"
        if given.subcommand not in _QUERIES:
            _leave_to_caller(call)
        root = find_root(_directory(call, given.cwd or "."))
        if for_person:
            call.say(*project_show.lines(call, root))
            return 0
        reply = {"ok": True, "project_root": root, **_Request(call, root, given).answer()}
    except (ProjectError, OSError) as error:
        if for_person:
            call.complain(f"praxisctl: {one_line(str(error), 1000)}")
            return FAILED
        code = error.code if isinstance(error, ProjectError) else "invalid_request"
        reply = {"ok": False, "error": {"code": code, "message": str(error)}}
    call.channel.write(1, serialised(reply))
    return 0 if reply["ok"] else FAILED


def _leave_to_caller(call: Call) -> None:
    """The daemon must not write where the caller's sandbox would forbid it."""
    if call.core.resident:
        raise RunHere


def _directory(call: Call, given: str) -> str:
    directory = os.path.realpath(call.path(given))
    # A client whose directory was deleted says that it is in the root.
    lost = call.cwd == "/" and not os.path.isabs(given)
    if lost or not os.path.isdir(directory):
        _leave_to_caller(call)  # a sandbox may also have directories that the daemon cannot see
        if lost:
            with failing_as("invalid_request", "the current directory cannot be used"):
                os.getcwd()
        if not os.path.isdir(directory):
            raise ProjectError("invalid_request", f"--cwd must be a directory; {directory} is not")
    return directory


class _Request:
    """One subcommand. Each is the method of its name, and adds its keys to the reply."""

    def __init__(self, call: Call, root: str, given: Namespace) -> None:
        self._call = call
        self._root = root
        self._given = given
        self._projects = call.core.part(Projects)
        self._reader = self._projects.reader(root)
        self._extras: dict[str, object] = {}

    def answer(self) -> dict[str, object]:
        name = self._given.subcommand
        if name == "show":
            return project_show.report(self._call, self._root)
        if name == "doctor":
            return {"doctor": self._diagnosis()}
        method: Callable[[], Outcome] = getattr(self, name.replace("-", "_"))
        outcome = method()
        if name.startswith("map-"):
            self._extras["project_model"] = self._model_summary(outcome)
        elif name.startswith("decision-"):
            self._extras["decisions"] = self._decisions_summary(outcome)
        if outcome.warnings:
            self._extras["warnings"] = outcome.warnings
        current = outcome.state
        active = bool(current and current["enabled"])
        if active:
            self._projects.watch(self._root)
        if self._given.brief:
            return {"active": active, "revision": current and current["revision"], **self._extras}
        return {"active": active, "state": current, **self._extras}

    def status(self) -> Outcome:
        return Outcome(self._reader.state())

    map_status = decision_status = status

    def enable(self) -> Outcome:
        outcome = state.enable(self._root, self._given.expected_revision)
        if self._given.agents_fallback:
            try:
                block = agents_file.set_installed(self._root, True)
            except (ProjectError, OSError) as error:
                notice = f"The project is enabled, but AGENTS.md was left as it is: {error}"
                block = agents_file.report(
                    self._root, installed=False, changed=False, notice=notice
                )
                outcome.warnings.append(notice)
            self._extras["agents_fallback"] = block
        return outcome

    def disable(self) -> Outcome:
        return state.switch(self._root, self._given.expected_revision, on=False)

    def pause(self) -> Outcome:
        return state.pause(self._root, self._given.expected_revision)

    def agents_fallback(self) -> Outcome:
        outcome = self.status()
        self._extras["agents_fallback"] = agents_file.set_installed(self._root, self._given.install)
        return outcome

    def task_create(self) -> Outcome:
        given = self._given
        outcome, self._extras["task_id"] = tasks.create(
            self._root, given.expected_revision, given.host, given.conversation_id, given.title
        )
        return outcome

    def task_update(self) -> Outcome:
        given = self._given
        self._extras["task_id"] = given.task_id
        return tasks.update(
            self._root,
            given.expected_revision,
            given.task_id,
            stage=given.stage,
            status=given.status,
            choices=given.pending_choice,
            title=given.title,
        )

    def task_rebind(self) -> Outcome:
        given = self._given
        self._extras["task_id"] = given.task_id
        return tasks.rebind(
            self._root, given.expected_revision, given.task_id, given.host, given.conversation_id
        )

    def map_upsert(self) -> Outcome:
        given = self._given
        return model.upsert(
            self._root,
            given.section_id,
            given.title,
            given.content,
            given.evidence,
            given.expected_section_revision,
        )

    def map_remove(self) -> Outcome:
        given = self._given
        return model.remove(self._root, given.section_id, given.expected_section_revision)

    def map_check(self) -> Outcome:
        if (current := self._reader.state()) is None:
            raise state.not_enabled(self._root)
        return self._scan(current)[0]

    def map_render(self) -> Outcome:
        return self._render(projections.CODE, "code_path")

    def decision_render(self) -> Outcome:
        return self._render(projections.DECISIONS, "decisions_path")

    def decision_create(self) -> Outcome:
        given = self._given
        outcome, self._extras["decision_id"] = decisions.create(
            self._root,
            given.task_id,
            given.kind,
            given.title,
            given.context,
            proposal=given.user_proposal,
            challenge=given.praxis_challenge,
            constraints=given.verified_constraint,
            alternatives=given.alternative,
            scopes=given.blocked_scope,
        )
        return outcome

    def decision_select(self) -> Outcome:
        given = self._given
        return decisions.select(
            self._decision(), given.selected_decision, given.user_reasoning, given.accepted_tradeoff
        )

    def decision_implemented(self) -> Outcome:
        return decisions.implement(self._decision(), self._given.result)

    def decision_verify(self) -> Outcome:
        return decisions.verify(self._decision(), self._given.result)

    def decision_supersede(self) -> Outcome:
        return decisions.supersede(self._decision(), self._given.superseding_decision_id)

    def decision_abandon(self) -> Outcome:
        return decisions.abandon(self._decision())

    def decision_evidence(self) -> Outcome:
        return decisions.add_evidence(self._decision(), self._given.evidence)

    def recovery_status(self) -> Outcome:
        host, conversation = self._given.host, self._given.conversation_id
        require_text("invalid_request", host=host, conversation_id=conversation)
        outcome, survey = self.status(), None
        if outcome.state and outcome.state["enabled"]:
            outcome, survey = self._scan(outcome.state)
        elif outcome.state:
            survey = self._reader.as_stored(outcome.state)
        self._extras["recovery"] = recovery.snapshot(survey, host, conversation)
        return outcome

    def _scan(self, current: State) -> tuple[Outcome, Survey]:
        outcome, survey = Outcome(current), self._projects.survey(self._root, current)
        if survey.has_unrecorded:
            _leave_to_caller(self._call)
            outcome = model.mark_stale(self._root, survey.sections, survey.stale, lock.COMMAND)
            survey = self._projects.survey(self._root, outcome.state or current)
        if survey.stale:
            self._extras["stale_evidence"] = [section._asdict() for section in survey.stale]
        return outcome, survey

    def _render(self, projection: projections.Projection, key: str) -> Outcome:
        outcome = self.status()
        self._extras[key] = projections.render(self._root, outcome.state, projection)
        return outcome

    def _decision(self) -> decisions.Target:
        given = self._given
        self._extras["decision_id"] = given.decision_id
        return decisions.Target(self._root, given.decision_id, given.expected_decision_revision)

    def _diagnosis(self) -> dict[str, object]:
        from praxisd.project.diagnosis import diagnose

        call, given = self._call, self._given
        codex_home = Path(call.env.get("CODEX_HOME") or Path(home_folder(call.env), ".codex"))
        plugin, settings = (p and call.path(p) for p in (given.plugin_root, given.host_config))
        return diagnose(self._root, given.host, codex_home, plugin or None, settings or None)

    def _model_summary(self, outcome: Outcome) -> dict[str, object]:
        sections = self._reader.sections(outcome.state)
        return {
            **self._block_summary(outcome, "project_model", projections.CODE),
            "sections": [
                {"id": name, "title": s["title"], "revision": s["revision"], "status": s["status"]}
                for name, s in sections.items()
            ],
            "stale_sections": [name for name, s in sections.items() if s["status"] == "stale"],
        }

    def _decisions_summary(self, outcome: Outcome) -> dict[str, object]:
        task = self._given.task_id if self._given.subcommand == "decision-status" else None
        records = decisions.of_task(outcome.state, task)
        return {
            **self._block_summary(outcome, "decisions", projections.DECISIONS),
            "decisions": decisions.summaries(records),
            "open_decisions": list(decisions.still_open(records)),
            "blocked_scopes": decisions.blocked_scopes(records),
        }

    def _block_summary(
        self, outcome: Outcome, key: str, projection: projections.Projection
    ) -> dict[str, object]:
        block = outcome.state and outcome.state.get(key)
        if not isinstance(block, dict):
            return {"exists": False, "revision": None, "render_required": False}
        try:
            required = projections.render_required(self._root, projection, block["revision"])
        except (ProjectError, OSError):
            if not outcome.saved:
                raise
            required = True
        return {"exists": True, "revision": block["revision"], "render_required": required}
