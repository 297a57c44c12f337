# Written by docs/generate.py from the tools' argument types.
# fmt: off
# ruff: noqa
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from unitycli.client.pending import Pending

_R = TypeVar("_R")
_Text: TypeAlias = str | PathLike[str] | Pending

class _Asset(Generic[_R]):
    def get_properties(self, path: _Text, fields: Sequence[_Text] | Pending | _Text | None = ..., *, sub_asset: _Text | None = ..., importer: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'Read the properties of an asset, a sub-asset or an importer. Long values are cut unless `fields` names them.'
    def get(self, path: _Text, fields: Sequence[_Text] | Pending | _Text | None = ..., *, sub_asset: _Text | None = ..., importer: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'Read the properties of an asset, a sub-asset or an importer. Long values are cut unless `fields` names them.'
    def set_properties(self, path: _Text, *, sub_asset: _Text | None = ..., importer: bool | None = ..., properties: Mapping[str, Any], dry_run: bool = ...) -> _R:
        'Set properties of an asset, a sub-asset or an importer. The result has the values as read back.'
    def set(self, path: _Text, *, sub_asset: _Text | None = ..., importer: bool | None = ..., properties: Mapping[str, Any], dry_run: bool = ...) -> _R:
        'Set properties of an asset, a sub-asset or an importer. The result has the values as read back.'
    def references(self, path: _Text, *, uses_per_file: int | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the files that use an asset or a script, with the object, component and property of each use.'
    def refs(self, path: _Text, *, uses_per_file: int | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the files that use an asset or a script, with the object, component and property of each use.'
    def dependencies(self, path: _Text, *, recursive: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the assets and scripts that an asset uses, then the GUIDs that it names and no asset on disk has.'
    def deps(self, path: _Text, *, recursive: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the assets and scripts that an asset uses, then the GUIDs that it names and no asset on disk has.'
    def replace_references(self, path: _Text, replacement: _Text, *, keep_file_ids: bool | None = ..., dry_run: bool = ...) -> _R:
        'Point every use of an asset, or of a GUID that is gone, at another asset. The old asset stays.'
    def create_folder(self, path: _Text, *, dry_run: bool = ...) -> _R:
        'Make a folder, with any parents that it lacks.'
    def mkdir(self, path: _Text, *, dry_run: bool = ...) -> _R:
        'Make a folder, with any parents that it lacks.'
    def create(self, path: _Text, asset_type: _Text, *, shader: _Text | None = ..., properties: Mapping[str, Any] | None = ..., dry_run: bool = ...) -> _R:
        'Create a material or a ScriptableObject, and set its properties.'
    def copy(self, path: _Text, destination: _Text, *, dry_run: bool = ...) -> _R:
        'Copy an asset or a folder. The copies get new GUIDs; what they refer to stays the same.'
    def cp(self, path: _Text, destination: _Text, *, dry_run: bool = ...) -> _R:
        'Copy an asset or a folder. The copies get new GUIDs; what they refer to stays the same.'
    def move(self, path: _Text, destination: _Text, *, dry_run: bool = ...) -> _R:
        'Move an asset or a folder. It keeps its GUID, so references to it still work.'
    def mv(self, path: _Text, destination: _Text, *, dry_run: bool = ...) -> _R:
        'Move an asset or a folder. It keeps its GUID, so references to it still work.'
    def rename(self, path: _Text, destination: _Text, *, dry_run: bool = ...) -> _R:
        'Rename an asset or a folder where it is. It keeps its GUID.'
    def delete(self, path: _Text, *, dry_run: bool = ...) -> _R:
        'Delete an asset or a whole folder, and name what still refers to it. `history undo` brings it back.'
    def rm(self, path: _Text, *, dry_run: bool = ...) -> _R:
        'Delete an asset or a whole folder, and name what still refers to it. `history undo` brings it back.'
    def search(self, path: _Text | None = ..., search_pattern: _Text | None = ..., *, filter_type: _Text | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the assets and folders under a folder, sorted by path.'
    def find(self, path: _Text | None = ..., search_pattern: _Text | None = ..., *, filter_type: _Text | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the assets and folders under a folder, sorted by path.'
    def ls(self, path: _Text | None = ..., search_pattern: _Text | None = ..., *, filter_type: _Text | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the assets and folders under a folder, sorted by path.'
    def get_info(self, path: _Text) -> _R:
        'Describe one asset, given by path or GUID, with its sub-assets.'
    def info(self, path: _Text) -> _R:
        'Describe one asset, given by path or GUID, with its sub-assets.'

class _Batch(Generic[_R]):
    def __call__(self, commands: Sequence[Any] | Pending, *, fail_fast: bool | None = ..., atomic: bool | None = ..., dry_run: bool = ...) -> _R:
        'Run commands in order.'

class _Build(Generic[_R]):
    def __call__(self, platform: Literal['android', 'ios', 'linux', 'macos', 'standalone', 'webgl', 'win', 'windows'], *, outputPath: _Text | None = ..., development: bool | None = ..., compression: Literal['brotli', 'disabled', 'gzip', 'none'] | None = ...) -> _R:
        'Build the enabled scenes of the build settings, switching the active platform first if need be.'

class _Code(Generic[_R]):
    def execute(self, code: _Text, *, compiler: Literal['', 'auto', 'codedom', 'roslyn'] | None = ..., safety_checks: bool | None = ...) -> _R:
        "Compile C# and run it once on the Editor's main thread. The command line exits 3 if it fails or throws."

class _Component(Generic[_R]):
    def add(self, target: _Text | int | Mapping[str, Any], component_type: _Text, *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., properties: Mapping[str, Any] | None = ..., dry_run: bool = ...) -> _R:
        'Add a component, with the ones that it requires, and set its properties.'
    def remove(self, target: _Text | int | Mapping[str, Any], component_type: _Text, *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., index: int | None = ..., dry_run: bool = ...) -> _R:
        'Remove every component of a type, or one of them. One that another needs is refused.'
    def set_property(self, target: _Text | int | Mapping[str, Any], component_type: _Text, *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., properties: Mapping[str, Any] | None = ..., property: _Text | None = ..., value: Any | None = ..., index: int | None = ..., dry_run: bool = ...) -> _R:
        'Set properties on every component of a type, or on one of them. The result has the values as read back.'
    def set(self, target: _Text | int | Mapping[str, Any], component_type: _Text, *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., properties: Mapping[str, Any] | None = ..., property: _Text | None = ..., value: Any | None = ..., index: int | None = ..., dry_run: bool = ...) -> _R:
        'Set properties on every component of a type, or on one of them. The result has the values as read back.'
    def get_info(self, target: _Text | int | Mapping[str, Any], component_type: _Text | None = ..., fields: Sequence[_Text] | Pending | _Text | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., index: int | None = ..., origin: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        "Read a GameObject's components with their values. Long values are cut unless `fields` names them."
    def get(self, target: _Text | int | Mapping[str, Any], component_type: _Text | None = ..., fields: Sequence[_Text] | Pending | _Text | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., index: int | None = ..., origin: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        "Read a GameObject's components with their values. Long values are cut unless `fields` names them."

class _Console(Generic[_R]):
    def get(self, *, types: Sequence[Literal['error', 'log', 'warning']] | Pending | Literal['error', 'log', 'warning'] | None = ..., count: int | None = ..., include_stacktrace: bool | None = ..., cursor: _Text | None = ..., containing: _Text | None = ..., max_length: int | None = ...) -> _R:
        "Read the latest entries, newest first, whatever the Console window's filters hide."
    def clear(self) -> _R:
        'Empty the console. Unity keeps compile errors until they are fixed.'

class _Editor(Generic[_R]):
    def play(self, *, wait: bool | None = ..., timeout: float | None = ...) -> _R:
        'Enter Play Mode.'
    def stop(self, *, wait: bool | None = ..., timeout: float | None = ...) -> _R:
        'Leave Play Mode.'
    def pause(self, paused: bool | None = ...) -> _R:
        'Pause or resume the game.'
    def refresh(self, *, mode: Literal['force', 'if_dirty'] | None = ..., scope: Literal['all', 'assets', 'scripts'] | None = ..., compile: Literal['none', 'request'] | None = ..., wait_for_ready: bool | None = ...) -> _R:
        'Import what has changed on disk. To wait for scripts and get their errors, use `compile`.'
    def menu_item(self, menu_path: _Text) -> _R:
        'Run a menu item. One that opens a dialog blocks the Editor until someone closes it.'
    def compile(self, *, timeout: float | None = ...) -> _R:
        'Compile the scripts as they are on disk, wait until they are loaded, and return errors and warnings.'
    def step(self, frames: int | None = ...) -> _R:
        'Run the game for some frames, and leave it paused.'
    def wait_until(self, target: _Text | int | Mapping[str, Any] | None = ..., component_type: _Text | None = ..., property: _Text | None = ..., value: Any | None = ..., *, comparison: Literal['above', 'at_least', 'at_most', 'below', 'differs', 'equals'] | None = ..., log: _Text | None = ..., cursor: _Text | None = ..., timeout: float | None = ...) -> _R:
        'Wait until a property has a value, or a message is in the console.'
    def screenshot(self, path: _Text | None = ..., *, view: Literal['camera', 'game', 'scene'] | None = ..., camera: _Text | int | Mapping[str, Any] | None = ..., width: int | None = ..., height: int | None = ..., overwrite: bool | None = ...) -> _R:
        'Save what the Game view, the Scene view or a camera shows, as a PNG.'
    def open(self, *, headless: bool | None = ..., timeout: float | None = ...) -> _R:
        "Start the project's version of Unity, unless it is open, and wait until it is connected and idle."
    def quit(self, *, dirty: Literal['discard', 'save'] | None = ..., timeout: float | None = ...) -> _R:
        'Close the Editor, and wait until it has gone.'
    def status(self) -> _R:
        'Show the state of the Editor, at once.'

class _Gameobject(Generic[_R]):
    def create(self, name: _Text, *, primitive_type: Literal['Capsule', 'Cube', 'Cylinder', 'Plane', 'Quad', 'Sphere'] | None = ..., prefab_path: _Text | None = ..., ui: Literal['button', 'canvas', 'image', 'input_field', 'panel', 'scroll_view', 'slider', 'text', 'toggle'] | None = ..., text: _Text | None = ..., text_mesh_pro: bool | None = ..., parent: _Text | int | Mapping[str, Any] | None = ..., position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., local_position: Sequence[float] | Pending | None = ..., local_rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., scene: _Text | None = ..., in_prefab: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Make an empty object, a primitive, a prefab instance or a complete UI element.'
    def modify(self, target: _Text | int | Mapping[str, Any], *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., new_name: _Text | None = ..., parent: _Text | int | Mapping[str, Any] | None = ..., keep_world: bool | None = ..., sibling_index: int | None = ..., position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., local_position: Sequence[float] | Pending | None = ..., local_rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., components_to_remove: Sequence[_Text] | Pending | None = ..., dry_run: bool = ...) -> _R:
        'Rename, move, reparent, tag or switch a GameObject, or add and remove its components.'
    def delete(self, target: _Text | int | Mapping[str, Any], *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., dry_run: bool = ...) -> _R:
        'Delete a GameObject with its children. References to them become null, and are listed.'
    def duplicate(self, target: _Text | int | Mapping[str, Any], *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., new_name: _Text | None = ..., offset: Sequence[float] | Pending | None = ..., dry_run: bool = ...) -> _R:
        'Copy a GameObject with its children, as its next sibling.'
    def move_relative(self, target: _Text | int | Mapping[str, Any], direction: Literal['back', 'down', 'forward', 'left', 'right', 'up'], distance: float, *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., dry_run: bool = ...) -> _R:
        'Move a GameObject along one of its own axes.'
    def move(self, target: _Text | int | Mapping[str, Any], direction: Literal['back', 'down', 'forward', 'left', 'right', 'up'], distance: float, *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., dry_run: bool = ...) -> _R:
        'Move a GameObject along one of its own axes.'
    def look_at(self, target: _Text | int | Mapping[str, Any], look_at_target: _Text | int | Mapping[str, Any], *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., dry_run: bool = ...) -> _R:
        "Turn a GameObject's forward axis toward another one."
    def find(self, search_term: _Text, *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_component', 'by_id', 'by_layer', 'by_name', 'by_path', 'by_tag'] | None = ..., include_inactive: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'Find GameObjects by name, tag, layer, component, path or id.'

class _History(Generic[_R]):
    def list(self, *, page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the calls that can be undone or redone, newest first.'
    def undo(self, count: int | None = ..., *, expect: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Take back the newest call, or several. Refused if something else has changed their files since.'
    def redo(self, count: int | None = ..., *, expect: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Make the call that was last undone take effect again, or several.'
    def forget(self, count: int | None = ..., *, expect: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Drop the newest call from the history without undoing it, so that `undo` reaches older ones.'

class _Packages(Generic[_R]):
    def list(self) -> _R:
        "List the project's packages, with those that they need."
    def search(self, query: _Text) -> _R:
        'Look a package up in the registry. Needs the Editor.'
    def get_info(self, package: _Text) -> _R:
        'Describe a package, from the project and, with the Editor open, from the registry.'
    def info(self, package: _Text) -> _R:
        'Describe a package, from the project and, with the Editor open, from the registry.'
    def add_package(self, package: _Text, *, dry_run: bool = ...) -> _R:
        'Add a package, or change its version. Unity will run its code.'
    def add(self, package: _Text, *, dry_run: bool = ...) -> _R:
        'Add a package, or change its version. Unity will run its code.'
    def remove_package(self, package: _Text, *, dry_run: bool = ...) -> _R:
        "Remove a package from the project's manifest."
    def remove(self, package: _Text, *, dry_run: bool = ...) -> _R:
        "Remove a package from the project's manifest."

class _Prefab(Generic[_R]):
    def get_info(self, prefab_path: _Text) -> _R:
        "Show a prefab's kind, size and root."
    def info(self, prefab_path: _Text) -> _R:
        "Show a prefab's kind, size and root."
    def get_hierarchy(self, prefab_path: _Text, *, root: _Text | None = ..., depth: int | None = ..., page_size: int | None = ...) -> _R:
        "Show a prefab's objects as a tree. If they do not all fit, the deepest are left out."
    def tree(self, prefab_path: _Text, *, root: _Text | None = ..., depth: int | None = ..., page_size: int | None = ...) -> _R:
        "Show a prefab's objects as a tree. If they do not all fit, the deepest are left out."
    def create(self, prefab_path: _Text, *, position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., create_child: Sequence[Mapping[str, Any]] | Pending | Mapping[str, Any] | None = ..., name: _Text | None = ..., rect_transform: bool | None = ..., ui: Literal['button', 'canvas', 'image', 'input_field', 'panel', 'scroll_view', 'slider', 'text', 'toggle'] | None = ..., text: _Text | None = ..., text_mesh_pro: bool | None = ..., dry_run: bool = ...) -> _R:
        'Make a prefab from nothing. Its root can be a complete UI element.'
    def create_variant(self, prefab_path: _Text, base: _Text, *, position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., create_child: Sequence[Mapping[str, Any]] | Pending | Mapping[str, Any] | None = ..., dry_run: bool = ...) -> _R:
        'Make a variant of a prefab or a model.'
    def variant(self, prefab_path: _Text, base: _Text, *, position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., create_child: Sequence[Mapping[str, Any]] | Pending | Mapping[str, Any] | None = ..., dry_run: bool = ...) -> _R:
        'Make a variant of a prefab or a model.'
    def create_from_gameobject(self, prefab_path: _Text, target: _Text | int | Mapping[str, Any] | None = ..., *, position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., create_child: Sequence[Mapping[str, Any]] | Pending | Mapping[str, Any] | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., scene: _Text | None = ..., instanceID: _Text | None = ..., guid: _Text | None = ..., path: _Text | None = ..., name: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Save a copy of a scene object as a prefab. The object is not linked to it.'
    def save(self, prefab_path: _Text, target: _Text | int | Mapping[str, Any] | None = ..., *, position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., create_child: Sequence[Mapping[str, Any]] | Pending | Mapping[str, Any] | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., scene: _Text | None = ..., instanceID: _Text | None = ..., guid: _Text | None = ..., path: _Text | None = ..., name: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Save a copy of a scene object as a prefab. The object is not linked to it.'
    def modify_contents(self, prefab_path: _Text, *, position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., create_child: Sequence[Mapping[str, Any]] | Pending | Mapping[str, Any] | None = ..., child_path: _Text | None = ..., new_name: _Text | None = ..., components_to_remove: Sequence[_Text] | Pending | None = ..., delete_child: Sequence[_Text] | Pending | _Text | None = ..., dry_run: bool = ...) -> _R:
        'Change an object of a prefab, and add or delete children. `gameobject` and `component` work in prefabs too.'
    def modify(self, prefab_path: _Text, *, position: Sequence[float] | Pending | None = ..., rotation: Sequence[float] | Pending | None = ..., scale: Sequence[float] | Pending | None = ..., set_active: bool | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., components_to_add: Sequence[_Text] | Pending | None = ..., create_child: Sequence[Mapping[str, Any]] | Pending | Mapping[str, Any] | None = ..., child_path: _Text | None = ..., new_name: _Text | None = ..., components_to_remove: Sequence[_Text] | Pending | None = ..., delete_child: Sequence[_Text] | Pending | _Text | None = ..., dry_run: bool = ...) -> _R:
        'Change an object of a prefab, and add or delete children. `gameobject` and `component` work in prefabs too.'
    def get_overrides(self, target: _Text | int | Mapping[str, Any] | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., component_type: _Text | None = ..., property: _Text | None = ..., kind: Literal['added_component', 'added_object', 'property', 'removed_component', 'removed_object'] | None = ..., include_default: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List how an instance, or an object in it with its children, differs from its prefab.'
    def overrides(self, target: _Text | int | Mapping[str, Any] | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., component_type: _Text | None = ..., property: _Text | None = ..., kind: Literal['added_component', 'added_object', 'property', 'removed_component', 'removed_object'] | None = ..., include_default: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List how an instance, or an object in it with its children, differs from its prefab.'
    def apply_overrides(self, target: _Text | int | Mapping[str, Any] | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., component_type: _Text | None = ..., property: _Text | None = ..., kind: Literal['added_component', 'added_object', 'property', 'removed_component', 'removed_object'] | None = ..., apply_to: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Move overrides into the prefab, or into one that is nested in it or that it derives from.'
    def apply(self, target: _Text | int | Mapping[str, Any] | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., component_type: _Text | None = ..., property: _Text | None = ..., kind: Literal['added_component', 'added_object', 'property', 'removed_component', 'removed_object'] | None = ..., apply_to: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Move overrides into the prefab, or into one that is nested in it or that it derives from.'
    def revert_overrides(self, target: _Text | int | Mapping[str, Any] | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., component_type: _Text | None = ..., property: _Text | None = ..., kind: Literal['added_component', 'added_object', 'property', 'removed_component', 'removed_object'] | None = ..., dry_run: bool = ...) -> _R:
        'Drop overrides. The root keeps its name and place unless `property` names them.'
    def revert(self, target: _Text | int | Mapping[str, Any] | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., component_type: _Text | None = ..., property: _Text | None = ..., kind: Literal['added_component', 'added_object', 'property', 'removed_component', 'removed_object'] | None = ..., dry_run: bool = ...) -> _R:
        'Drop overrides. The root keeps its name and place unless `property` names them.'
    def unpack(self, target: _Text | int | Mapping[str, Any] | None = ..., *, scene: _Text | None = ..., prefab_path: _Text | None = ..., search_method: Literal['by_guid', 'by_id', 'by_instanceid', 'by_name', 'by_path'] | None = ..., completely: bool | None = ..., dry_run: bool = ...) -> _R:
        'Turn an instance into plain objects.'

class _Project(Generic[_R]):
    def check(self, paths: Sequence[_Text] | Pending | None = ..., *, changed: bool | None = ..., since: _Text | None = ..., severity: Literal['error', 'note', 'unknown', 'warning'] | None = ..., every: bool | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'Find missing scripts, broken references, .meta problems, damaged scenes and listeners whose method is gone.'
    def diff(self, path: _Text | None = ..., other: _Text | None = ..., *, from_: _Text | None = ..., to: _Text | None = ..., old_text: _Text | None = ..., new_text: _Text | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'List the objects that were added, removed, moved and renamed, and the properties and overrides that changed.'
    def info(self) -> _R:
        'Show the Unity version, render pipeline, input system, packages, scenes, assemblies, tags and layers.'
    def query(self, *, component: Sequence[_Text] | Pending | _Text | None = ..., name: _Text | None = ..., path: _Text | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., where: Sequence[_Text] | Pending | _Text | None = ..., files: Sequence[_Text] | Pending | _Text | None = ..., own_only: bool | None = ..., fields: Sequence[_Text] | Pending | _Text | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'Find objects in all scenes and prefabs by name, path, component and property values.'
    def set(self, *, component: Sequence[_Text] | Pending | _Text | None = ..., name: _Text | None = ..., path: _Text | None = ..., tag: _Text | None = ..., layer: _Text | None = ..., where: Sequence[_Text] | Pending | _Text | None = ..., files: Sequence[_Text] | Pending | _Text | None = ..., own_only: bool | None = ..., properties: Mapping[str, Any], overrides: Literal['report', 'update'] | None = ..., dry_run: bool = ...) -> _R:
        'Set properties on all matches in one step, each in the prefab that defines it, and report overrides that hide it.'

class _Scene(Generic[_R]):
    def get_active(self) -> _R:
        'Show the active scene.'
    def active(self) -> _R:
        'Show the active scene.'
    def get_hierarchy(self, scene: _Text | None = ..., *, scene_name: _Text | None = ..., build_index: int | None = ..., prefab_path: _Text | None = ..., root: _Text | int | Mapping[str, Any] | None = ..., depth: int | None = ..., fields: Sequence[_Text] | Pending | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        "List a scene's GameObjects depth first, as the Hierarchy window has them."
    def tree(self, scene: _Text | None = ..., *, scene_name: _Text | None = ..., build_index: int | None = ..., prefab_path: _Text | None = ..., root: _Text | int | Mapping[str, Any] | None = ..., depth: int | None = ..., fields: Sequence[_Text] | Pending | None = ..., page_size: int | None = ..., cursor: int | None = ...) -> _R:
        "List a scene's GameObjects depth first, as the Hierarchy window has them."
    def get_build_settings(self) -> _R:
        'List the scenes of the build. A disabled one has the build index -1.'
    def get_loaded_scenes(self) -> _R:
        'List the open scenes.'
    def list(self) -> _R:
        'List the open scenes.'
    def create(self, path: _Text, *, name: _Text | None = ..., dirty: Literal['discard', 'save'] | None = ..., dry_run: bool = ...) -> _R:
        'Make a scene with a camera and a light, and open it in place of the others.'
    def load(self, path: _Text, *, additive: bool | None = ..., dirty: Literal['discard', 'save'] | None = ..., dry_run: bool = ...) -> _R:
        'Open a scene, so that later calls work in it.'
    def open(self, path: _Text, *, additive: bool | None = ..., dirty: Literal['discard', 'save'] | None = ..., dry_run: bool = ...) -> _R:
        'Open a scene, so that later calls work in it.'
    def save(self, scene_name: _Text | None = ..., *, build_index: int | None = ..., path: _Text | None = ..., name: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Save the active scene, or another open one. With no Editor every change is saved already.'
    def close_scene(self, scene_name: _Text | None = ..., *, build_index: int | None = ..., dirty: Literal['discard', 'save'] | None = ..., dry_run: bool = ...) -> _R:
        'Close one of several open scenes.'
    def close(self, scene_name: _Text | None = ..., *, build_index: int | None = ..., dirty: Literal['discard', 'save'] | None = ..., dry_run: bool = ...) -> _R:
        'Close one of several open scenes.'
    def set_active_scene(self, scene_name: _Text | None = ..., *, build_index: int | None = ..., dry_run: bool = ...) -> _R:
        'Choose the open scene that new objects go into.'

class _Script(Generic[_R]):
    def apply_edits(self, name: _Text, path: _Text, *, edits: Sequence[Mapping[str, Any]] | Pending, allow_errors: bool | None = ..., dry_run: bool = ...) -> _R:
        'Replace, insert or delete methods, or edit at a regular expression. The rest of the file keeps its bytes.'
    def create(self, path: _Text, contents: _Text, *, script_type: _Text | None = ..., namespace: _Text | None = ..., dry_run: bool = ...) -> _R:
        'Write a C# file as given, with any missing folders. A file that exists is replaced, which can be undone.'
    def text_edits(self, uri: _Text, *, edits: Sequence[Mapping[str, Any]] | Pending, precondition_sha256: _Text | None = ..., allow_errors: bool | None = ..., dry_run: bool = ...) -> _R:
        "Replace ranges of a script's text, all or none."
    def validate(self, path: _Text) -> _R:
        "Report a script's syntax errors, a class that does not match the file name and, with an Editor, what the compiler last said about it."

class _Settings(Generic[_R]):
    def list(self) -> _R:
        'Show the tags, the layers, the scenes of the build, and the names of the settings files.'
    def add_tag(self, name: _Text, *, dry_run: bool = ...) -> _R:
        'Add a tag, unless the project has it already.'
    def add_layer(self, name: _Text, *, index: int | None = ..., dry_run: bool = ...) -> _R:
        'Name a free layer, unless one has that name already.'
    def add_build_scene(self, path: _Text, *, index: int | None = ..., enabled: bool | None = ..., dry_run: bool = ...) -> _R:
        "Put a scene in the build's list, or move, enable or disable one that is in it."
    def remove_build_scene(self, path: _Text, *, dry_run: bool = ...) -> _R:
        "Take a scene off the build's list, also one that no longer exists."
    def set_build_scenes(self, scenes: Sequence[_Text] | Pending, *, dry_run: bool = ...) -> _R:
        "Replace the build's list of scenes."
    def get(self, name: _Text, fields: Sequence[_Text] | Pending | _Text | None = ..., *, page_size: int | None = ..., cursor: int | None = ...) -> _R:
        'Read the properties of a settings file. Long values are cut unless `fields` names them.'
    def set(self, name: _Text, *, properties: Mapping[str, Any], dry_run: bool = ...) -> _R:
        'Set properties in a settings file. The result has the values as read back.'

class _Tests(Generic[_R]):
    def run(self, mode: Literal['EditMode', 'PlayMode'] | None = ..., *, test_names: Sequence[_Text] | Pending | _Text | None = ..., group_names: Sequence[_Text] | Pending | _Text | None = ..., category_names: Sequence[_Text] | Pending | _Text | None = ..., assembly_names: Sequence[_Text] | Pending | _Text | None = ..., dirty: Literal['save'] | None = ...) -> _R:
        'Run tests, across frames and domain reloads. The command line exits 3 if any fails.'

class Tools(Generic[_R]):
    asset: _Asset[_R]
    batch: _Batch[_R]
    build: _Build[_R]
    code: _Code[_R]
    component: _Component[_R]
    console: _Console[_R]
    editor: _Editor[_R]
    gameobject: _Gameobject[_R]
    history: _History[_R]
    packages: _Packages[_R]
    prefab: _Prefab[_R]
    project: _Project[_R]
    scene: _Scene[_R]
    script: _Script[_R]
    settings: _Settings[_R]
    tests: _Tests[_R]
