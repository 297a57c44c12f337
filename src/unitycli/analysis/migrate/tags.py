"""Renames a tag on objects, in overrides and in the project's list of tags."""

from unitycli.analysis.guard.risks import TAG_MANAGER
from unitycli.analysis.migrate.members import old_and_new
from unitycli.analysis.migrate.plan import Plan, Site, named_texts
from unitycli.engine.settings import BUILT_IN_TAGS
from unitycli.errors import invalid, not_found, suggestion
from unitycli.formats.unityyaml import as_list


def plan_tag(plan: Plan, given: str) -> None:
    """If the new tag exists already, the objects move to it and the list stays as it is."""
    old, new = old_and_new(given, "tag")
    tags = plan.project.settings.tags()
    if old == "Untagged":
        raise invalid("tag", "'Untagged' stands for no tag, and cannot be renamed.")
    if new not in tags:
        if old in BUILT_IN_TAGS:
            raise invalid("tag", f"'{old}' is one of Unity's own tags. First add '{new}' with `settings add-tag`.")
        if old not in tags:
            raise not_found(f"The project has no tag '{old}', and none called '{new}'.{suggestion(old, tags)}")
        manager = plan.project.workspace.parsed(TAG_MANAGER).file.main
        plan.set(Site(TAG_MANAGER, manager.file_id, ("tags", as_list(manager.field("tags")).index(old))), new)

    def look(path: str) -> None:
        for document in plan.documents(path):
            for key, at, value in named_texts(document, old) if b"m_TagString" in document.raw else ():
                if key == "m_TagString" and value == old:
                    plan.set(Site(path, document.file_id, at), new)

    plan.examine(plan.mentioning([old]), look)
