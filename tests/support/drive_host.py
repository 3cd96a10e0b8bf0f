"""Runs a real agent host against the mock model. `hosts.drive` calls it, with no network.

    drive_host.py PROGRAM HOME CWD < JOB

JOB is JSON: the "prompts" of one conversation, further "arguments" for the host, and the model's
"script". Only Claude Code and CodeBuddy take more than one prompt.

Prints JSON: the "requests" that the model received, and the "seconds" that the host ran.
"""

import json
import os
import subprocess
import sys
import threading
import time

from mock_model import Mock

PATIENCE_SECONDS = 180


def host_env(home, url):
    """The host's whole environment: only PATH is inherited."""
    tmp = os.path.join(home, "tmp")
    os.makedirs(tmp, mode=0o700, exist_ok=True)
    return {
        "HOME": home,
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "SHELL": "/bin/bash",
        "TMPDIR": tmp,
        "XDG_RUNTIME_DIR": tmp,
        "CLAUDE_CODE_TMPDIR": tmp,
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_ERROR_REPORTING": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "CODEBUDDY_BASE_URL": url + "/v1",
        "CODEBUDDY_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "dummy",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
        "DEEPSEEK_BASE_URL": url,
        "DEEPSEEK_API_KEY": "dummy",
        "DSH_TELEMETRY_MODE": "DISABLED",
    }


def claude_arguments(job, url):
    return [
        *("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"),
        *("--permission-mode", "acceptEdits", *job["arguments"]),
        *("--allowedTools", "Bash", "Read", "Write", "Edit", "Agent"),
    ]


def codex_arguments(job, url):
    settings = (
        'model="mock-model"',
        'model_provider="mock"',
        f'model_providers.mock={{name="mock",base_url="{url}/v1",wire_api="responses"}}',
        "check_for_update_on_startup=false",
        "analytics.enabled=false",
        # The test's home is in /tmp, and must be as closed to the agent as a real one.
        "sandbox_workspace_write={exclude_slash_tmp=true}",
    )
    return [
        *("exec", "--skip-git-repo-check", "--sandbox", "workspace-write"),
        *(f"--config={setting}" for setting in settings),
        *job["arguments"],
        *job["prompts"],
    ]


def gemini_arguments(job, url):
    return ["-m", "gemini-2.5-flash", "--yolo", *job["arguments"], "-p", *job["prompts"]]


def dsh_arguments(job, url):
    return ["--profile", "headless", *job["arguments"], *job["prompts"]]


ARGUMENTS = {
    "claude": claude_arguments,
    "codebuddy": claude_arguments,
    "codex": codex_arguments,
    "gemini": gemini_arguments,
    "dsh": dsh_arguments,
}


def main():
    program, home, cwd = sys.argv[1:]
    job = json.load(sys.stdin)
    mock = Mock(job["script"])
    arguments = ARGUMENTS[os.path.basename(program)]
    command, env = [program, *arguments(job, mock.url)], host_env(home, mock.url)
    began, pipe = time.perf_counter(), subprocess.PIPE
    with subprocess.Popen(command, cwd=cwd, env=env, stdin=pipe, stdout=pipe, text=True) as process:
        limit = threading.Timer(PATIENCE_SECONDS, process.kill)
        limit.start()
        for prompt in job["prompts"] if arguments is claude_arguments else []:
            message = {"type": "user", "message": {"role": "user", "content": prompt}}
            print(json.dumps(message), file=process.stdin, flush=True)
            for line in process.stdout:
                if json.loads(line)["type"] == "result":
                    break
        process.communicate()
        limit.cancel()
    print(json.dumps({"requests": mock.requests, "seconds": time.perf_counter() - began}))
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
