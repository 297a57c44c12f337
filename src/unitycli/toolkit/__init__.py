"""What a tool is made of: actions, their typed arguments and results, and the context that they run in."""

from unitycli.port import Effect
from unitycli.toolkit.arguments import Args, AssetPath, ObjectRef, Scoped, Vec3, arg
from unitycli.toolkit.changes import Change
from unitycli.toolkit.context import Context, Previewed, Progress, Steps
from unitycli.toolkit.results import Inline, InstanceId, Record, Result, as_json
from unitycli.toolkit.tool import Action, Capability, Mode, Tool

__all__ = [
    "Action", "Args", "AssetPath", "Capability", "Change", "Context", "Effect", "Inline", "InstanceId", "Mode",
    "ObjectRef", "Previewed", "Progress", "Record", "Result", "Scoped", "Steps", "Tool", "Vec3", "arg", "as_json",
]  # fmt: skip
