"""The hand-written commands, which no tool stands behind. Each module is imported only when it is needed."""

# Name -> `module:attribute`, within this package.
COMMANDS = {
    "bridge": "bridge:bridge",
    "completion": "completion:completion",
    "diff": "diff:diff",
    "doctor": "health:doctor",
    "git": "git:git",
    "help": "help:help_command",
    "install": "package:install",
    "invoke": "invoke:invoke",
    "job": "jobs:job",
    "job-status": "jobs:job_status",
    "log": "bridge:log",
    "mcp": "agents:mcp",
    "merge": "git:merge",
    "ping": "bridge:ping",
    "selftest": "selftest:selftest",
    "skill": "agents:skill",
    "tools": "tools:tools",
    "trust": "health:trust",
    "uninstall": "package:uninstall",
}
