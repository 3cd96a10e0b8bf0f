"""The skills say nothing that the commands do not do."""

import json
import re
import shlex
from string import Template

import pytest

from tests.support.users import REPOSITORY

SKILLS = REPOSITORY / "praxisd/hosts/skills"
PAGES = sorted(SKILLS.rglob("*.md"))


def commands_in(page):
    text = page.read_text().replace("\\\n", " ")
    return re.findall(r"(?m)^praxisctl project .*|(?<=`)praxisctl project [^`]+", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(SKILLS)))
def test_each_command_that_a_skill_shows_runs(repo, page):
    repo.write("src/upload.js", "send()")
    repo.write("src/server.py", "receive()")
    values = {"HOST": "claude", "CONVERSATION": "one", "TASK": repo.task(conversation="earlier")}
    repo.decision(values["TASK"])
    values["REVISION"] = repo.state["revision"]
    assert commands_in(page) or page.stem == "tutor-behavior"
    for command in commands_in(page):
        argv = shlex.split(Template(command).substitute(values))[1:]
        out = repo.user.ok(*argv, cwd=repo.root)
        if argv[1] in ("show", "--help"):
            continue
        # Only what an agent could read in the reply goes into the next command.
        reply = json.loads(out)
        assert "state" not in reply
        values |= {"REVISION": reply["revision"], "TASK": reply.get("task_id", values["TASK"])}
        if argv[1] == "decision-create" and "DECISION" in values:
            values["EARLIER"] = values["DECISION"]
        if argv[1] == "decision-create":
            values["DECISION"] = reply["decision_id"]
        revisions = {
            d["id"]: d["revision"] for d in reply.get("decisions", {}).get("decisions", [])
        }
        for name in {"DECISION", "EARLIER"} & values.keys():
            values[f"{name}_REVISION"] = revisions[values[name]]
        for section in reply.get("project_model", {}).get("sections", []):
            values["SECTION_REVISION"] = section["revision"]


def test_each_skill_is_named_for_its_folder_and_links_all_its_references():
    folders = sorted(SKILLS.iterdir())
    assert [f.name for f in folders] == [
        "praxis",
        "praxis-disable",
        "praxis-enable",
        "praxis-status",
    ]
    for folder in folders:
        text = (folder / "SKILL.md").read_text()
        # A colon and a space would end a plain YAML scalar.
        assert re.match(
            rf"---\nname: {folder.name}\ndescription: ((?!: ).){{20,1024}}\n---\n", text
        )
        linked = {folder / link for link in re.findall(r"\]\((.+?)\)", text)}
        assert linked == set(folder.glob("references/*"))


def test_init_installs_the_skills_with_their_references(user):
    user.ok("init", "--host", "claude")
    for page in PAGES:
        assert user.read(f".claude/skills/{page.relative_to(SKILLS)}") == page.read_text()
