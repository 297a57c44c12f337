"""What a tool is made of: actions, their typed arguments and results, and the context that they run in."""

from unitycli.port import Effect
from unitycli.toolkit.arguments import Args, AssetPath, ObjectRef, Scoped, Vec3, arg
from unitycli.toolkit.context import Context, Failed, Previewed, Progress, Result, Steps
from unitycli.toolkit.tool import Action, Capability, Mode, Tool

__all__ = [
    "Action", "Args", "AssetPath", "Capability", "Context", "Effect", "Failed", "Mode", "ObjectRef", "Previewed",
    "Progress", "Result", "Scoped", "Steps", "Tool", "Vec3", "arg",
]  # fmt: skip
