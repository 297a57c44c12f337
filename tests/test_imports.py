"""No module imports itself by way of others, wherever the imports stand."""

import ast
from graphlib import CycleError, TopologicalSorter

import pytest

from support.projects import REPOSITORY
from unitycli.cli.commands import COMMANDS
from unitycli.tools import BUILT_IN

grimp = pytest.importorskip("grimp", exc_type=ImportError)  # Its compiled part does not load under Wine.

SOURCE = REPOSITORY / "src"
# Modules that are imported by name: the importer, their package, and its table of `module:attribute`.
TABLES = [
    ("unitycli.cli.tree", "unitycli.cli.commands", COMMANDS),
    ("unitycli.bridge.registry", "unitycli.tools", BUILT_IN),
]


def module_name(path):
    return ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__")


def imported_names(path):
    """The dotted names that a file imports. Each is a module, or a name in one."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def import_graph():
    """Module -> the modules that it imports, also in a function, behind TYPE_CHECKING, in a stub or by name."""
    found = grimp.build_graph("unitycli", cache_dir=None)
    graph = {module: set(found.find_modules_directly_imported_by(module)) for module in found.modules}
    # grimp neither reads stubs nor sees the imports of them.
    stubs = {module_name(path): path for path in SOURCE.rglob("*.pyi")}
    for stub, path in stubs.items():
        names = imported_names(path)
        graph.setdefault(stub, set()).update(name if name in graph else name.rpartition(".")[0] for name in names)
    for path in SOURCE.rglob("*.py"):
        text = path.read_text("utf-8")
        graph[module_name(path)].update(stub for stub in stubs if f"from {stub} import" in text)
    for importer, package, table in TABLES:
        graph[importer].update(f"{package}.{entry.partition(':')[0]}" for entry in table.values())
    return graph


def cycle_in(graph):
    """One cycle, as its modules in the order in which they import each other; empty if there is none."""
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return " -> ".join(reversed(error.args[1]))
    return ""


@pytest.fixture(scope="module")
def graph():
    return import_graph()


def test_there_is_no_import_cycle(graph):
    cycle = cycle_in(graph)
    assert not cycle, f"These modules import each other: {cycle}"


@pytest.mark.parametrize(
    ("importer", "imported"),
    [
        ("unitycli.launcher", "unitycli.app.standalone"),  # in a function
        ("unitycli", "unitycli.client.unity"),  # behind TYPE_CHECKING
        ("unitycli.client.methods", "unitycli.client.typed"),  # of a stub
        ("unitycli.client.typed", "unitycli.client.pending"),  # in a stub
        ("unitycli.cli.tree", "unitycli.cli.commands.help"),  # by name
    ],
)
def test_a_cycle_through_a_hidden_import_is_named(graph, importer, imported):
    cycle = cycle_in({importer: graph[importer], imported: {importer}})
    assert f"{importer} -> {imported}" in cycle
