"""Each real host against a mock model, set up by `init` or by its own plugin command."""

import json
import re
import shutil
import subprocess

import pytest

from praxisd.hosts.packages import package_files
from tests.support.hosts import FULL, NEWS, agent_requests, drive, each, heard, needs, offline
from tests.support.users import BIN, REPOSITORY, host_program, thoughts

REAL_HOSTS = ("claude", "codex", "codebuddy", "gemini", "dsh")
RULES, SKILL, TASK = "looked after by praxisd", "praxis-status", "Add rate limiting"
TOO_MANY = thoughts(*(f"Idea {n}" for n in range(10)))
ALWAYS = {"codex": ["--dangerously-bypass-hook-trust"]}
RESUME = {
    "codex": ["resume", "--last"],
    "codebuddy": ["--continue"],
    "gemini": ["--resume", "latest"],
}
INSTALL = {
    "claude": [
        "plugin validate --strict .claude-plugin/marketplace.json",
        "plugin validate --strict .claude-plugin/plugin.json",
        "plugin marketplace add ./",
        "plugin install praxisd@praxisd",
    ],
    "codex": ["plugin marketplace add ./", "plugin add praxisd@praxisd"],
    "codebuddy": [
        "plugin validate .codebuddy-plugin/marketplace.json",
        "plugin validate .codebuddy-plugin/plugin.json",
        "plugin marketplace add ./",
        "plugin install praxisd@praxisd",
    ],
    "gemini": ["extensions validate praxisd/hosts", "extensions install praxisd/hosts --consent"],
    "dsh": ["plugin --profile headless add ./praxisd/hosts"],
}


def call(name, **arguments):
    return {"name": name, "input": arguments}


def overfill(host, path):
    """The model's calls that write too many thoughts with the host's own file tool."""
    if host == "codex":
        added = "".join(f"+{line}\n" for line in TOO_MANY.splitlines())
        patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"
        return [call("exec_command", cmd=f"apply_patch <<'END'\n{patch}\nEND")]
    read, write = {"gemini": ("read_file", "write_file"), "dsh": ("read", "write")}.get(
        host, ("Read", "Write")
    )
    return [call(read, file_path=str(path)), call(write, file_path=str(path), content=TOO_MANY)]


def talk(host, user, prompts, script=(), *arguments, **options):
    report = drive(host, user, prompts, script, *ALWAYS.get(host, []), *arguments, **options)
    return agent_requests(report)


def counts(request, *texts):
    return [heard(request, text) for text in texts]


def project_state(user):
    return json.loads(user.read("project/.praxis/state.json"))


@pytest.fixture
def owner(real):
    """Has a journal, and an enabled project in ~/project."""
    gemini = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    real.write(".gemini/settings.json", json.dumps(gemini))
    real.ok("init", "--no-hooks", "--docs", "project/notes")
    real.ok("project", "enable", "--cwd", "project")
    real.daemon()
    return real


@pytest.fixture
def tasked(owner):
    create = ("project", "task-create", "--cwd", "project", "--expected-revision", "0")
    owner.ok(*create, "--host", "claude", "--title", TASK)
    return owner


def install_package(host, user):
    clone = user.home / "clone"
    shutil.copytree(REPOSITORY / "praxisd", clone / "praxisd")
    for name in package_files():
        user.write(clone / name, (REPOSITORY / name).read_bytes())
    for line in INSTALL[host]:
        done = offline(user, host, *line.split(), cwd=clone, stdin="y\n")
        said = done.stdout + done.stderr
        assert done.returncode == 0, said
        # CodeBuddy exits 0 whatever happened.
        assert "validate" not in line or re.search("Validation passed|successfully valid", said)


def through_compaction(host, user):
    """The first request, and the one after compaction in a host that reports it."""
    if host == "codex":
        limit = "--config=model_auto_compact_token_limit=50000"
        requests = talk(host, user, ["work"], [call("exec_command", cmd="true")], limit)
    elif host == "dsh":
        eager = "- {id: compaction-basic, config: {thresholdRatio: 0.0001, retainTokens: 1}}\n"
        user.write(".dsh/cordis.patch.yml", user.read(".dsh/cordis.patch.yml") + eager)
        requests = talk(host, user, ["work"], [call("bash", command="true", description="wait")])
    else:
        requests = talk(host, user, ["work"] if host == "gemini" else ["work", "/compact", "go on"])
    # CodeBuddy's summary quotes the earlier messages.
    return requests[0], requests[-1]["messages"][-1] if host == "codebuddy" else requests[-1]


@each(*REAL_HOSTS[1:])
def test_after_init_the_model_hears_everything_once(tasked, host):
    tasked.ok("init", "--host", host)
    script = overfill(host, tasked.home / "project/notes/THOUGHTS.md")
    first, *_, last = talk(host, tasked, ["tidy your notes"], script)
    assert counts(first, FULL, TASK, RULES, NEWS) == [1, 1, 1, 0]
    assert counts(last, FULL, TASK, RULES, NEWS, "OVER LIMIT:") == [1, 1, 1, 1, 1]
    assert heard(first, SKILL)
    (session,) = tasked.json("status")["sessions"]
    assert (session["host"], bool(session["ended"])) == (host, host != "codebuddy")
    if host in RESUME:
        (resumed,) = talk(host, tasked, ["back again"], [], *RESUME[host])
        assert counts(resumed, FULL, TASK, NEWS, "tidy your notes") == [1, 1, 1, 1]


@each(*REAL_HOSTS)
def test_the_package_works_alone_beside_init_and_without_praxisctl(tasked, host):
    install_package(host, tasked)
    script = overfill(host, tasked.home / "project/notes/THOUGHTS.md")
    *_, alone = talk(host, tasked, ["hello"], script)
    assert counts(alone, FULL, TASK, RULES, NEWS) == [1, 1, 1, 1]
    assert heard(alone, SKILL)
    if host == "codex":
        assert "not trusted" in offline(tasked, "praxisctl", "doctor").stdout
    (without,) = talk(host, tasked, ["still there"], with_praxisctl=False)
    assert (heard(without, FULL), bool(heard(without, "still there"))) == (0, True)
    tasked.ok("init", "--host", host)
    first, last = through_compaction(host, tasked)
    assert counts(first, FULL, TASK, RULES) == [1, 1, 1]
    assert counts(last, FULL, TASK) == [1, 1]
    assert (tasked.places.state / "checkpoints").exists() == (host != "gemini")


@needs("claude")
@needs("codex")
def test_a_task_begun_under_claude_is_offered_under_codex_and_its_sandbox_works(owner):
    owner.ok("init", "--host", "claude", "--host", "codex")
    create = "praxisctl project task-create --cwd . --expected-revision {} --host {} --title '{}'"
    begin = create.format(0, "claude", TASK) + ' --conversation-id "$CLAUDE_CODE_SESSION_ID"'
    talk("claude", owner, ["begin"], [call("Bash", command=begin)])
    (begun,) = project_state(owner)["tasks"].values()

    owner.write(".profile", f"PATH={BIN}:$PATH")
    owner.write("journal/THOUGHTS.md", thoughts("Cache the index"))
    commands = [
        create.format(1, "codex", "Another"),
        "praxisctl status --docs ~/journal",
        "praxisctl add thoughts 'New idea' --docs ~/journal",
    ]
    script = [call("exec_command", cmd=command) for command in commands]
    first, *_, last = talk("codex", owner, ["go on"], script)
    assert counts(first, "Recoverable task candidate", "Recovered task", TASK) == [1, 0, 1]
    created, status, add = (
        item["output"] for item in last["input"] if item.get("type") == "function_call_output"
    )
    assert ("code 0" in created, "code 0" in status, "1 active" in status) == (True, True, True)
    assert ("code 1" in add, "sandbox" in add) == (True, True)
    assert owner.read("journal/THOUGHTS.md") == thoughts("Cache the index")
    tasks = list(project_state(owner)["tasks"].values())
    assert (begun in tasks, {task["host"] for task in tasks}) == (True, {"claude", "codex"})


@needs("dsh")
def test_dsh_starts_when_the_program_is_gone_and_after_uninstall(owner):
    owner.write(".dsh/cordis.patch.yml", "# mine\n[]\n")
    owner.ok("init", "--host", "dsh")
    owner.edit(".dsh/cordis.patch.yml", owner.program[0], "/gone/praxisctl")
    assert counts(*talk("dsh", owner, ["hello"]), FULL, RULES) == [0, 1]
    owner.ok("uninstall")
    assert counts(*talk("dsh", owner, ["hello"]), FULL, RULES, SKILL) == [0, 0, 0]


@needs("dsh")
def test_dshs_own_command_registry_runs_the_controls(owner):
    owner.ok("init", "--host", "dsh")
    typist = owner.write(
        "typist.mjs",
        """
        export const inject = ['commands']
        export function apply(ctx) {
          ctx.on('agent/pre-step', async ({ agent, signal }, next) => {
            for (const line of ['/praxis', '/praxis Disable', '/praxis enable', '/praxis x']) {
              const { result } = await ctx.commands.execute(agent, line, [], signal)
              console.error(`${result.kind}: ${result.text}`)
            }
            return next()
          })
        }
        """,
    )
    patch = owner.read(".dsh/cordis.patch.yml")
    owner.write(".dsh/cordis.patch.yml", f"{patch}- insert: [{{id: typist, name: {typist}}}]\n")
    project = owner.home / "project"
    assert drive("dsh", owner, ["hello"])["errors"].splitlines() == [
        f"success: Praxis is enabled in {project}.",
        f"success: Praxis is paused in {project}.",
        f"success: Praxis is enabled in {project}.",
        "error: Use /praxis enable | disable | status",
    ]


@needs("tsc")
def test_the_dsh_plugin_fits_the_harnesss_types(real):
    shutil.copy(REPOSITORY / "praxisd/hosts/cordis.mjs", real.home)
    (real.home / "node_modules").symlink_to(host_program("tsc").parents[1])
    options = "--noEmit --allowJs --checkJs --strict --skipLibCheck --module nodenext --types node"
    done = offline(real, "tsc", *options.split(), "cordis.mjs")
    assert (done.returncode, done.stdout) == (0, "")


def test_the_packages_match_the_host_tables():
    """`python -m praxisd.hosts.packages` writes them again."""
    assert {name: (REPOSITORY / name).read_text() for name in package_files()} == package_files()


def test_cursors_catalogue_leads_to_hooks_that_never_block(real):
    def load(path):
        return json.loads(path.read_text())

    (plugin,) = load(REPOSITORY / ".cursor-plugin/marketplace.json")["plugins"]
    root = REPOSITORY / plugin["source"]
    manifest = load(root / ".cursor-plugin/plugin.json")
    assert (root / manifest["skills"] / "praxis/SKILL.md").is_file()
    for (entry,) in load(root / manifest["hooks"])["hooks"].values():
        done = subprocess.run(entry["command"], shell=True, env=real.env, capture_output=True)
        assert (done.returncode, done.stdout) == (0, b"")
