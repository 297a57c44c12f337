"""The `clip` and `animator` tools. Both edit their assets as files, with or without an Editor."""
