"""The port's `Settings` on files."""

from unitycli.engine.values import ObjectId
from unitycli.errors import not_found, suggestion
from unitycli.project import Project
from unitycli.project.settings.settings import ProjectSettings


class FilesSettings(ProjectSettings):
    """Adds the one primitive that takes more than the settings' own files: the id of their object."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.workspace, project.database)
        self._project = project

    def object(self, name: str) -> ObjectId:
        if f"{name}.asset" not in self._workspace.listing("ProjectSettings"):
            known = self.files()
            raise not_found(f"There are no settings called '{name}'.{suggestion(name, known)}", available=known)
        return self._project.objects.settings_object(f"ProjectSettings/{name}.asset")
