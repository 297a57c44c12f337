"""Reads a scene or a prefab into a tree of objects, with its prefab instances expanded.

The terms of this package and of those above it, for a scene with an instance of Crate.prefab, which nests Lid.prefab:

member   An object that a prefab instance brings into a file. The scene's lid is a member of the instance of Crate.
         Children and components that the scene adds to the instance are not members.
source   What something is taken from, one prefab further in. The instance's source is the hierarchy of Crate.prefab,
         and the source of the scene's lid is the lid in that hierarchy. `source_id` is its fileID there.
level    One of the forms of the same object: the lid in the scene, in Crate.prefab and in Lid.prefab are its three
         levels, outermost first. Each level but the last can override values.
origin   The document that holds an object's values before any override. The lid's is in Lid.prefab.
key      The number by which a hierarchy knows an object, and from which its id is made. It is the object's fileID,
         except for a member in a scene: that has a fileID only while something points at it, so its key is computed.
opaque   Said of an absent prefab, or of a model that cannot be read. Its instance is a single GameObject. What
         files name inside it has no origin, and is listed in that GameObject's `hidden` if its position is unknown.
         Any other model is a source like a prefab, whose documents are made up from what is known of it.
partial  Said of an object of which the files show only some values: one with no origin, or some parts of a model.
mount    The hidden object to which a child or component is really attached, when it is shown on an opaque GameObject.
"""
