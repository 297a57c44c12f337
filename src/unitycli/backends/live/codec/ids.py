"""Translates between the Editor's own ("raw") ids and those that callers get.

Every Editor counts its objects from the same start, so a bare instance id from yesterday would name some other object
today. A caller's id therefore carries a mark of the Editor's session above the instance id. That makes it negative,
which also keeps it apart from the ids on files. The objects of a prefab or a scene that is opened for one call have the
ids that they have on files.
"""

from collections.abc import Iterable
from zlib import crc32

from unitycli.engine.values import ObjectId
from unitycli.errors import not_found
from unitycli.formats.unityyaml import as_signed
from unitycli.port import IdSlot

_MARKS = 1 << 20
_INT32 = range(-(1 << 31), 1 << 31)


class EditorIds:
    """The translation for one call, in one session of the Editor."""

    def __init__(self, session: str) -> None:
        self._mark = -2 - crc32(session.encode()) % _MARKS
        self._lasting: dict[int, int] = {}
        self._by_lasting: dict[int, int] = {}
        # The class of each component that this call has listed.
        self.classes: dict[int, str] = {}

    def learn(self, raw: int, on_files: int) -> None:
        """Notes the id that an object has on files, which callers get from now on."""
        self._lasting[raw] = on_files
        self._by_lasting[on_files] = raw

    def public(self, raw: int) -> ObjectId:
        """Gives the id by which callers know an object. The id 0, for no object, stays 0."""
        if raw in self._lasting:
            return self._lasting[raw]
        return self._marked(raw)

    def _marked(self, raw: int) -> ObjectId:
        if raw == 0:
            return 0
        if raw in _INT32:
            return self._mark << 32 | raw % (1 << 32)
        return str(self._mark << 64 | raw % (1 << 64))

    def make_lasting(self, slots: Iterable[IdSlot]) -> None:
        """Gives the new objects in a response their ids on files, which they have only once their file is saved."""
        lasting = {str(self._marked(raw)): on_files for raw, on_files in self._lasting.items() if raw}
        # Saving may also have changed the id that an object had on files.
        lasting |= {str(earlier): self._lasting[raw] for earlier, raw in self._by_lasting.items()}
        for container, key in slots:
            container[key] = lasting.get(str(container[key]), container[key])

    def find(self, given: ObjectId) -> int | None:
        """Gives the raw id for a caller's id, or None if it is not one of this Editor's.

        A bare instance id, as a custom tool or `code.execute` may return, is taken as it is.
        """
        try:
            number = int(given)
        except ValueError:
            return None
        if number in _INT32:
            return number
        for bits in (32, 64):
            if number >> bits == self._mark:
                return as_signed(number, bits)
        return self._by_lasting.get(number)

    def raw(self, given: ObjectId) -> int:
        """Gives the raw id as `find` does, or raises `not_found`."""
        found = self.find(given)
        if found is None:
            raise not_found(f"No object in this Editor has the id {given}. Look the object up again.")
        return found
