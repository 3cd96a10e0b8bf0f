"""The agent hosts: what each sends, what it delivers, and how it is set up."""

from praxisd.hosts.claude import CLAUDE
from praxisd.hosts.host import Host

HOSTS: dict[str, Host] = {host.name: host for host in (CLAUDE,)}
