"""What a tool is made of: typed arguments, actions, and the context that they run in."""

from unitycli.port import Effect
from unitycli.toolkit.arguments import Args, ObjectRef, Scoped, Vec3, arg
from unitycli.toolkit.context import Context, Failed, Previewed, Progress, Result, Steps
from unitycli.toolkit.tool import Action, Capability, Mode, Tool

__all__ = [
    "Action", "Args", "Capability", "Context", "Effect", "Failed", "Mode", "ObjectRef", "Previewed",
    "Progress", "Result", "Scoped", "Steps", "Tool", "Vec3", "arg",
]  # fmt: skip
