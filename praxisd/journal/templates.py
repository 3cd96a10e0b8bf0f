"""The documents that `init` creates."""

from praxisd.journal.roles import ROLES, RoleName

_PURPOSES: dict[RoleName, str] = {
    "learning": "What I have come across and want to follow up.",
    "thoughts": "Ideas that I am still weighing.",
    "curiosity": "Questions that I cannot answer yet.",
    "reflections": "What I have come to understand, with the evidence for it.",
    "praxis": "Rules that I work by, each learned from something that happened.",
    "self": "Who I am and what I value. This changes slowly.",
    "log": "One dated ### entry for each session in which something happened.",
}


def blank_document(name: RoleName) -> str:
    role = ROLES[name]
    title = role.files[0].removesuffix(".md").replace("-", " ").capitalize()
    sections = (f"## {section}" for section in role.live_sections + role.closed_sections)
    return "\n\n".join([f"# {title}", _PURPOSES[name], *sections]) + "\n"
