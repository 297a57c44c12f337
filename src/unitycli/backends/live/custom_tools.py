"""Offers the project's custom C# tools as tools of the bridge."""

import os
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec

from unitycli.backends.live.link.editor_link import EditorLink
from unitycli.errors import ToolError
from unitycli.port.unity import under_way
from unitycli.protocol.location import STATE_FOLDER
from unitycli.protocol.state.folders import state_folder
from unitycli.system.files import replace_file
from unitycli.toolkit import Action, Capability, Context, Effect, Mode, Progress, Steps, Tool
from unitycli.toolkit.foreign import ForeignTool, RawArgs, Verbatim

_FILE = "custom-tools.v1.json"
_FRAME_SECONDS = 0.016


class _Descriptor(msgspec.Struct, rename="camel"):
    id: str
    description: str
    category: str
    mode: Mode
    capabilities: str
    schema_version: str
    parameters: tuple[dict[str, Any], ...]


class _Described(msgspec.Struct, rename="camel"):
    descriptor: _Descriptor
    is_job: bool


class CustomTools:
    """The tools that the Editor last announced.

    The list is kept on disk, so that a bridge knows it before the Editor dials in, or with the Editor closed.
    """

    def __init__(self, link: EditorLink) -> None:
        self._root = link.root
        self._saved = b"[]"
        self._tools: list[Tool] = []
        with suppress(OSError, msgspec.DecodeError):
            self._load((self._root / STATE_FOLDER / _FILE).read_bytes())
        link.subscribe("tools", self._update)

    def tools(self) -> list[Tool]:
        return self._tools

    def _load(self, listing: bytes) -> None:
        self._tools = [_tool(described) for described in msgspec.json.decode(listing, type=list[_Described])]
        self._saved = listing

    def _update(self, described: Any) -> None:
        listing = msgspec.json.encode(described)
        if listing != self._saved:
            with suppress(OSError, msgspec.DecodeError):
                self._load(listing)
                replace_file(state_folder(self._root) / _FILE, listing)


def _tool(described: _Described) -> Tool:
    about = described.descriptor
    names = about.capabilities.split(", ")
    capabilities = Capability(sum(flag.value for flag in Capability if flag.name in names))
    tool = ForeignTool(about.id, about.description, capabilities, mode=about.mode, category=about.category)
    tool.parameters, tool.schema_version = about.parameters, about.schema_version
    run = partial(_run, about.id)
    run.__doc__ = about.description
    # It is irreversible whatever its capabilities say: they are not enforced, and ReadOnly is the default.
    tool.actions[""] = Action("", run, RawArgs, Effect.IRREVERSIBLE, described.is_job, False, "", ())
    return tool


def _run(tool_id: str, ctx: Context, args: RawArgs) -> Steps[Verbatim]:
    """Runs a custom tool in the Editor, with one turn for each frame in which it is still pending."""
    job_id = os.urandom(16).hex()
    response = ctx.editor.unity.call("custom.execute", tool=tool_id, args=args.given, jobId=job_id)
    while response["status"] == "pending":
        try:
            yield Progress(Verbatim(data=response.get("data"), message=response.get("message")), _FRAME_SECONDS)
        except GeneratorExit:
            ctx.editor.unity.call("custom.forget", jobId=job_id)
            raise
        with under_way():
            response = ctx.editor.unity.call("custom.continue", jobId=job_id)
    if error := response.get("error"):
        raise ToolError(error["code"], error["message"], error.get("details"))
    return Verbatim(data=response.get("data"), message=response.get("message"))
