"""A repository, and a user who runs `praxisctl project` in it."""

import json
import shutil

from tests.support.users import REPOSITORY

SAMPLES = REPOSITORY / "tests/project/samples"


class Repository:
    def __init__(self, user, name="project"):
        self.user = user
        self.root = user.home / name
        (self.root / ".git").mkdir(parents=True)
        self.praxis = self.root / ".praxis"
        self.file = self.praxis / "state.json"

    def reply(self, *argv, **options):
        result = self.user.run("project", *argv, **{"cwd": self.root, **options})
        assert (result.err, result.out.count("\n")) == ("", 1)
        reply = json.loads(result.out)
        assert result.status == (0 if reply["ok"] else 2)
        return reply

    def ok(self, *argv, **options):
        reply = self.reply(*argv, **options)
        assert reply["ok"], reply
        return reply

    def refusal(self, *argv, **options):
        """The error's code. A refused command must leave the state as it was."""
        before = self.file.is_file() and self.file.read_bytes()
        reply = self.reply(*argv, **options)
        assert reply.keys() == {"ok", "error"}
        assert reply["error"]["message"]
        assert (self.file.is_file() and self.file.read_bytes()) == before
        return reply["error"]["code"]

    @property
    def state(self):
        return json.loads(self.file.read_bytes())

    @property
    def revision(self):
        return ("--expected-revision", self.state["revision"])

    def store(self, state):
        self.write(".praxis/state.json", json.dumps(state, indent=1))

    def write(self, name, content):
        return self.user.write(self.root / name, content)

    def sample(self, name):
        shutil.copytree(SAMPLES / "full-project", self.root, dirs_exist_ok=True)
        self.write(".praxis/state.json", (SAMPLES / f"{name}.state.json").read_bytes())
        return self

    def task(self, title="Uploads", host="claude", conversation="one"):
        argv = ["--host", host, "--conversation-id", conversation, "--title", title]
        return self.ok("task-create", *self.revision, *argv)["task_id"]

    def decision(self, task, title="Who retries", *more):
        argv = ["--task-id", task, "--class", "engineering", "--title", title, "--context", "Why."]
        return self.ok("decision-create", *argv, *more)["decision_id"]

    def at(self, decision):
        revision = self.state["decisions"]["records"][decision]["revision"]
        return ("--decision-id", decision, "--expected-decision-revision", revision)

    def upsert(self, name, *evidence):
        """The arguments that create or refresh a section."""
        old = self.state.get("project_model", {"sections": {}})["sections"].get(name)
        argv = ["map-upsert", "--section-id", name, "--title", name.title(), "--content", "True."]
        return [*argv, *(["--expected-section-revision", old["revision"]] if old else []),
                "--evidence", *evidence]  # fmt: skip

    def section(self, name):
        return self.state["project_model"]["sections"][name]

    def start(self, session="one", source="startup"):
        return self.user.start(session, source, cwd=str(self.root))

    def prompt(self, session="one", **fields):
        return self.user.prompt(session, cwd=str(self.root), **fields)

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}
