"""How an action declares its arguments. Validation, schemas, flags, help and docs are all derived from this."""

from enum import StrEnum
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct


class Role(StrEnum):
    """What an argument stands for, where its JSON type does not say."""

    ASSET_PATH = "asset path"
    GAME_OBJECT = "GameObject"


Vec3: TypeAlias = tuple[float, float, float]
# Text that may be an asset path. An absolute path in the project is made relative to its root when it is bound.
AssetPath: TypeAlias = Annotated[str, Meta(extra={"role": Role.ASSET_PATH})]
# A name, a hierarchy path, an id, or an object with one of `instanceID`, `guid`, `path`, `name` and `target`.
ObjectRef: TypeAlias = Annotated[str | int | dict[str, Any], Meta(extra={"role": Role.GAME_OBJECT})]


def arg(
    description: str,
    *,
    positional: bool = False,
    pairs: bool = False,
    aliases: tuple[str, ...] = (),
    keeps_empty: bool = False,
    narrows: bool = False,
    **limits: Any,
) -> Meta:
    """Describes a field: `count: Annotated[int, arg("How many.", ge=0)] = 10`.

    On the command line a `positional` field may also be given without its flag, in the order of the fields, and a
    `pairs` field (a dict) collects words like `mass=2`. `aliases` are other names that a call may use. `limits` are
    msgspec's `ge`, `gt`, `le` and `min_length`; for a string, `min_length=1` also refuses a blank one.

    An empty text for an optional field counts as not given, unless `keeps_empty` says that it is a real value.
    A field `narrows` if a call does more without it, as without a filter. A destructive action refuses it empty.
    """
    # msgspec refuses limits on an optional type, so they are put on it when the type is read.
    extra = {"positional": positional, "pairs": pairs, "aliases": aliases, "limits": limits}
    extra |= {"keeps_empty": keeps_empty, "narrows": narrows}
    return Meta(description=description, extra=extra)


class Args(Struct, kw_only=True):
    """The base of argument types. `action`, `dry_run` and `allow_errors` are the dispatcher's.

    msgspec does not hand `kw_only` down: a subclass that has a required field after an optional one repeats it.
    """


class Scoped(Args, kw_only=True):
    """The arguments that choose the scene or the prefab that a call works in."""

    scene: Annotated[AssetPath | None, arg("Work in this scene (asset path or name) instead of the open ones.")] = None
    prefab_path: Annotated[AssetPath | None, arg("Work in this prefab instead.", aliases=("in_prefab",))] = None
