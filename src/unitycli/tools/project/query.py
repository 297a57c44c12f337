"""The `project.query` tool, which finds objects in all scenes and prefabs."""

from typing import Annotated, Any

from msgspec import UNSET, UnsetType

from unitycli.toolkit import Capability, Context, Effect, InstanceId, Result, Tool, arg
from unitycli.toolkit.paging import Cursor, PageSize, Paging, fitting, paging
from unitycli.tools.project.selecting import MatchLocation, ProjectSearch, Searched, SelectorArgs, as_names
from unitycli.tools.properties.presenting import present_value

tool = Tool(
    "project.query", "Find objects across all scenes and prefabs, and read their properties.", Capability.ReadOnly
)

# More rows than these never fit a page.
_MOST_ROWS = 300


class QueryProjectArgs(SelectorArgs, kw_only=True):
    fields: Annotated[list[str] | str | None, arg("The properties to return for each match.")] = None
    page_size: PageSize = None
    cursor: Cursor = 0


class QueryMatch(MatchLocation, kw_only=True):
    instance_id: Annotated[InstanceId, "of the GameObject"]
    defined_in: Annotated[str | UnsetType, "the prefab that it comes from"] = UNSET
    values: Annotated[dict[str, Any] | UnsetType, "of the `fields`"] = UNSET


class QueryProjectResult(Result, kw_only=True):
    searched: Searched
    paging: Paging
    results: list[QueryMatch]


@tool.action("", Effect.READ, example="project query --component Rigidbody --where 'mass > 1' --fields mass")
def query(ctx: Context, args: QueryProjectArgs) -> QueryProjectResult:
    """Find objects in all scenes and prefabs by name, path, component and property values."""
    search, fields = ProjectSearch(ctx, args), as_names(args.fields)
    rows: list[QueryMatch] = []
    total = 0
    for total, match in enumerate(search, 1):
        if not args.cursor < total <= args.cursor + (args.page_size or _MOST_ROWS):
            continue
        row = QueryMatch(**search.location(match), instance_id=match.hierarchy.id_of(match.obj.owner or match.obj))
        if sources := [level.instance.label for level in match.obj.levels() if level.instance]:
            row.defined_in = sources[-1]
        if fields:
            inspector = search.inspector(match)
            row.values = {}
            for name in fields:
                if prop := search.read(inspector, name):
                    row.values[name] = present_value(search.editor, prop.value, prop.type, brief=True)
        rows.append(row)
    rows = fitting(rows, args.page_size)
    return QueryProjectResult(searched=search.searched(), paging=paging(total, args.cursor, len(rows)), results=rows)
