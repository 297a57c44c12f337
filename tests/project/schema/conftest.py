import hashlib

import pytest

from support import plain_yaml
from support.level import Level
from support.unity_text import set_version

USINGS = "using System;\nusing System.Collections.Generic;\nusing UnityEngine;\nusing UnityEngine.Events;\n"


class Workbench(Level):
    """The example's scene with an empty object called Thing, and direct access to the project's files."""

    def __init__(self, unity):
        super().__init__(unity)
        self.root = unity.project
        self.create("Thing")

    def write(self, path, text, meta=""):
        """Gives the new asset's GUID."""
        guid = hashlib.sha256(path.encode()).hexdigest()[:32]
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
        (self.root / f"{path}.meta").write_bytes(f"fileFormatVersion: 2\nguid: {guid}\n{meta}".encode())
        return guid

    def script(self, name, source):
        return self.write(f"Assets/Scripts/{name}.cs", USINGS + source)

    def replace(self, path, old, new):
        data = (self.root / path).read_bytes()
        assert old.encode() in data
        (self.root / path).write_bytes(data.replace(old.encode(), new.encode()))

    def use_unity(self, version):
        set_version(self.root, version)

    def documents(self, path="Assets/Scenes/Main.unity"):
        """As an independent parser reads them: (type name, fields)."""
        return [next(iter(document.items())) for document in plain_yaml.load((self.root / path).read_bytes())]

    def stored(self, index=-1):
        """The fields of one of Thing's components, as the file has them."""
        text = (self.root / "Assets/Scenes/Main.unity").read_text("utf-8")
        ids = [int(line.split("&")[1].split()[0]) for line in text.splitlines() if line.startswith("--- ")]
        fields = dict(zip(ids, (data for _, data in self.documents()), strict=True))
        thing = next(data for data in fields.values() if data.get("m_Name") == "Thing")
        return fields[thing["m_Component"][index]["component"].file_id]

    def own_fields(self):
        """What follows the keys that every script has, in Thing's last component."""
        fields = self.stored()
        return dict(list(fields.items())[list(fields).index("m_EditorClassIdentifier") + 1 :])

    def listed(self, target, kind):
        members = self.component("get_info", target, kind)["components"][0]["properties"]
        return {member["name"]: member for member in members}

    def warnings(self, action, target, kind, **args):
        response = self.unity.invoke("component", action=action, target=target, component_type=kind, **args)
        assert response["ok"], response
        return " ".join(response.get("warnings", ()))

    def asset(self, path, importer=False, **properties):
        """Sets properties, and gives them as read back."""
        args = {"path": path, "importer": importer, "properties": properties}
        result = self.unity.call("asset", action="set_properties", **args)
        return {member["name"]: member["value"] for member in result["updated_properties"]}


@pytest.fixture
def bench(unity):
    return Workbench(unity)
