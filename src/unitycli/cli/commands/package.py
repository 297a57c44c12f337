"""`unitycli install` and `uninstall`."""

import click

from unitycli.cli.click_base import command
from unitycli.cli.session import Session
from unitycli.system.installation import record_location


@command()
@click.pass_obj
def install(session: Session) -> None:
    """Put the Unity package into the project, so that calls reach the open Editor."""
    session.require_local()
    from unitycli.setup.unity_package import install

    session.emit({"ok": True, "data": install(session.root)})
    record_location()


@command()
@click.pass_obj
def uninstall(session: Session) -> None:
    """Take the Unity package out of the project."""
    session.require_local()
    from unitycli.setup.unity_package import uninstall

    session.emit({"ok": True, "data": uninstall(session.root)})
