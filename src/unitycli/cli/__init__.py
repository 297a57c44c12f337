"""The command line. It usually runs inside the bridge, so it reaches its user only through a `Terminal`."""

# The commands that no tool stands behind. Name -> `module:attribute`, within this package.
COMMANDS = {
    "bridge": "bridge:bridge",
    "completion": "completion:completion",
    "diff": "diff:diff",
    "doctor": "health:doctor",
    "help": "tree:help_command",
    "install": "package:install",
    "invoke": "invoke:invoke",
    "job": "jobs:job",
    "job-status": "jobs:job_status",
    "log": "bridge:log",
    "mcp": "agents:mcp",
    "ping": "bridge:ping",
    "skill": "agents:skill",
    "tools": "tools:tools",
    "trust": "health:trust",
    "uninstall": "package:uninstall",
}
