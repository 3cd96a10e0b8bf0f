"""Commands and direct edits in any order: every entry is in exactly one place."""

import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.support.journals import Writer
from tests.support.users import SimulatedUser

ROLES = st.sampled_from(["learning", "thoughts", "praxis"])
PICK = st.integers(0, 50)


class Pipeline(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.user, self.writer = SimulatedUser(Path(tempfile.mkdtemp())), Writer()
        self.user.configure(
            "".join(f"[roles.{r}]\nsoft = 1\nhard = 3\n" for r in ("thoughts", "praxis"))
        )
        self.marks = []
        self.user.write("PRAXIS.md", f"# Rules\r\n\r\n- {self.title()}\r\n- {self.title()}\r\n")
        self.user.ok("init", "--no-hooks")

    def teardown(self):
        self.user.close()
        shutil.rmtree(self.user.home)

    def title(self):
        self.marks.append(f"m{len(self.marks)}x")
        return f"{self.writer.sentence(5)} {self.marks[-1]}"

    def some(self, pick, state="live"):
        entries = self.user.json("list", "--state", state)
        return entries[pick % len(entries)] if entries else None

    @rule(role=ROLES)
    def add(self, role):
        self.user.ok("add", role, self.title(), "--body", self.writer.sentence(8))

    @rule(
        pick=PICK, command=st.sampled_from([("note", "More."), ("close",), ("promote",), ("pin",)])
    )
    def move(self, pick, command):
        entry = self.some(pick)
        if entry and (command[0], entry["role"]) != ("promote", "praxis"):
            self.user.ok(command[0], entry["id"], *command[1:])

    @rule(undo=st.booleans())
    def archive(self, undo):
        result = self.user.run("archive", *["--undo"] * undo)
        assert result.status == 0 or "no archive run" in result.err

    @rule(pick=PICK, state=st.sampled_from(["lost", "archived"]))
    def restore(self, pick, state):
        if entry := self.some(pick, state):
            self.user.ok("restore", entry["id"])

    @precondition(lambda self: self.user.json("lost"))
    @rule()
    def restore_all(self):
        self.user.ok("restore", "--all")

    @rule(pick=PICK, delete=st.booleans())
    def edit_by_hand(self, pick, delete):
        if entry := self.some(pick):
            path, (start, end) = Path(entry["path"]), entry["bytes"]
            data = path.read_bytes()
            edited = b"" if delete else data[start:end].rstrip() + b" Indeed.\n"
            path.write_bytes(data[:start] + edited + data[end:])

    @rule(empty=st.booleans())
    def overwrite(self, empty):
        self.user.write("THOUGHTS.md", "" if empty else f"### {self.title()}\nAnew.\n")

    @rule()
    def restart_next_day(self):
        self.user.restart()
        self.user.clock.advance(days=1)

    @invariant()
    def each_entry_is_in_one_place(self):
        self.user.clock.advance(1)
        texts = [path.read_text() for path in self.user.home.rglob("*.md")]
        written = Counter(re.findall(r"m\d+x", " ".join(texts)))
        for mark in self.marks:
            (hit,) = self.user.json("search", mark)
            assert written[mark] == (hit["state"] not in ("lost", "removed")), (mark, hit)


TestPipeline = Pipeline.TestCase
TestPipeline.settings = settings(max_examples=25, stateful_step_count=25)
