"""What the fields of an object are when no Editor runs: from the catalog, from C# source, or from the text itself.

`Schema` is the way in. `view` reads and writes one object, and `new_objects` makes one. They build on `classes` (which
classes exist, and their fields), `values` (serialized data as typed values) and `materials` (shaders' properties).
"""

from unitycli.project.schema.schema import Schema

__all__ = ["Schema"]
