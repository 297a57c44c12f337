"""The back end that answers from a project's files. It adapts `unitycli.project` to the port."""
