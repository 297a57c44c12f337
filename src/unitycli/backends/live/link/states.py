"""The states of the link to the Editor.

The package hangs up at every script reload and dials again from the new domain, so a link without a connection usually
still has an Editor. Whether calls should wait for it is judged by `EditorLink.present`, from its process id.
"""

from enum import Enum, auto


class LinkState(Enum):
    WAITING = auto()  # no Editor has dialled this bridge yet, though one may be about to
    CONNECTED = auto()
    AWAY = auto()  # the Editor is reloading or has died: only its process tells which
    CLOSED = auto()  # the Editor said that it quits, so nobody waits for it


class LinkEvent(Enum):
    DIAL_IN = auto()
    HANG_UP = auto()  # the connection ended for a reload, or without a word
    QUIT = auto()


TRANSITIONS = {
    LinkState.WAITING: {LinkEvent.DIAL_IN: LinkState.CONNECTED},
    LinkState.CONNECTED: {LinkEvent.HANG_UP: LinkState.AWAY, LinkEvent.QUIT: LinkState.CLOSED},
    LinkState.AWAY: {LinkEvent.DIAL_IN: LinkState.CONNECTED},
    LinkState.CLOSED: {LinkEvent.DIAL_IN: LinkState.CONNECTED},
}
