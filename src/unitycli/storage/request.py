"""What storage needs to know about the call that it works for."""

from msgspec import Struct


class StorageRequest(Struct, frozen=True):
    request_id: str
    label: str  # names the call in the undo history
    fingerprint: str  # a hash of the tool and its arguments, kept with the outcome
    writes: bool
    dry_run: bool
    batch_id: str = ""  # the request id of the batch, if this is one of its commands and commits by itself
