"""The `conflicts` tool, and the work of `unitycli merge`. This module imports nothing, so the latter starts quickly."""
