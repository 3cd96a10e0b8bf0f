"""DeepSeek Harness. It has plugins instead of hooks: cordis.mjs sends the common events."""

from praxisd.hosts.host import Host, Rules

DSH = Host(
    name="dsh",
    title="DeepSeek Harness",
    programs=("dsh",),
    folder=".dsh",
    folder_variable="DSH_HOME",
    hooks_file="cordis.patch.yml",
    hooks_format="cordis",
    rules=Rules("AGENTS.md", shared=True),
)
