"""How assets and the objects in them appear in results."""

from pathlib import PurePosixPath

from msgspec import field

from unitycli.engine.asset_types import Asset
from unitycli.engine.values import Ref
from unitycli.toolkit import Record
from unitycli.tools.summaries.scalars import short_name


class AssetSummary(Record, kw_only=True):
    name: str
    path: str
    type: str
    guid: str
    is_folder: bool
    file_name: str
    extension: str


class AssetObject(Record, kw_only=True):
    """An asset's main object, or a sub-asset."""

    name: str
    type: str
    file_id: str = field(name="fileID")


def asset_summary(asset: Asset) -> AssetSummary:
    path = PurePosixPath(asset.path)
    return AssetSummary(
        name=path.name if asset.is_folder else path.stem,
        path=asset.path,
        type=short_name(asset.type),
        guid=asset.guid,
        is_folder=asset.is_folder,
        file_name=path.name,
        extension="" if asset.is_folder else path.suffix,
    )


def asset_object(ref: Ref) -> AssetObject:
    return AssetObject(name=ref.name, type=short_name(ref.type), file_id=str(ref.file_id))
