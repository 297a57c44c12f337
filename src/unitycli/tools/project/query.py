"""The `project.query` tool."""

from typing import Annotated

from unitycli.toolkit import Capability, Context, Effect, Result, Tool, arg
from unitycli.toolkit.paging import Cursor, PageSize, fitting, page_facts
from unitycli.tools.project.selecting import Search, Selecting, as_names
from unitycli.tools.properties.presenting import present

tool = Tool(
    "project.query", "Find objects across all scenes and prefabs, and read their properties.", Capability.ReadOnly
)

# More rows than these never fit a page.
_MOST_ROWS = 300


class Query(Selecting, kw_only=True):
    fields: Annotated[list[str] | str | None, arg("The properties to return for each match.")] = None
    page_size: PageSize = None
    cursor: Cursor = 0


@tool.action("", Effect.READ, example="project query --component Rigidbody --where 'mass > 1' --fields mass")
def query(ctx: Context, args: Query) -> Result:
    """Find objects in all scenes and prefabs by name, path, component and property values."""
    search, fields = Search(ctx, args), as_names(args.fields)
    rows: list[Result] = []
    total = 0
    for total, match in enumerate(search, 1):
        if not args.cursor < total <= args.cursor + (args.page_size or _MOST_ROWS):
            continue
        row = search.place(match) | {"instanceId": match.hierarchy.id_of(match.obj.owner or match.obj)}
        if sources := [level.instance.label for level in match.obj.levels() if level.instance]:
            row["definedIn"] = sources[-1]
        if fields:
            inspector = search.inspector(match)
            found = {name: prop for name in fields if (prop := search.read(inspector, name))}
            row["values"] = {name: present(search.editor, p.value, p.type, brief=True) for name, p in found.items()}
        rows.append(row)
    rows = fitting(rows, args.page_size)
    return {**search.facts(), **page_facts(total, args.cursor, len(rows)), "results": rows}
