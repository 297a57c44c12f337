"""Lists the kinds of use. `references`, `dependencies` and `check` go through this table, and know none by name."""

from unitycli.analysis.uses import (
    assemblies,
    classes,
    curves,
    fields,
    guids,
    managed_classes,
    methods,
    packages,
    parameters,
    paths,
    resources,
    scenes,
    shaders,
    tags,
)
from unitycli.analysis.uses.kind import Kind

_ALL: tuple[Kind, ...] = (
    guids.GUID,
    paths.INCLUDE,
    paths.UI_FILE,
    resources.RESOURCE,
    scenes.SCENE,
    shaders.SHADER,
    tags.TAG,
    tags.LAYER,
    tags.SORTING_LAYER,
    curves.CURVE,
    parameters.PARAMETER,
    assemblies.ASSEMBLY,
    classes.BASE_CLASS,
    fields.FIELD,
    managed_classes.MANAGED_CLASS,
    methods.LISTENER,
    methods.EVENT,
    packages.PACKAGE,
)

KINDS = {kind.name: kind for kind in _ALL}
