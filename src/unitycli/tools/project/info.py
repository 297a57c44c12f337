"""The `project.info` tool."""

from unitycli.analysis.overview import overview
from unitycli.toolkit import Args, Capability, Context, Effect, Result, Tool

tool = Tool("project.info", "One small answer that says what kind of project this is.", Capability.ReadOnly)


@tool.action("", Effect.READ, example="project info")
def info(ctx: Context, args: Args) -> Result:
    """Show the Unity version, render pipeline, input system, packages, scenes, assemblies, tags and layers."""
    return overview(ctx.editor.on_disk().project)
