"""Merges two versions of a Unity text file with their common base.

It works on the text itself, so what needs no merging keeps its bytes and is never parsed. Git starts a process for
each file, so these modules import neither msgspec nor the YAML reader until they need them.

- `entries` cuts text into keys and items, and `versions` cuts a file into documents.
- `rules` says which lists have keys, which values belong together and which are caches.
- `fields` merges one document, with `orders` for lists. `files` merges all, and has `structure` check the result.
- `markers` writes and reads what stays open. `naming` describes it, and `choices` resolves it.
"""
