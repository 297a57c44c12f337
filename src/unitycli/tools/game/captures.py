"""The pictures that a play-through takes of the Game view."""

import time
from pathlib import Path
from typing import Annotated

from msgspec import UNSET, UnsetType

from unitycli.errors import ToolError
from unitycli.protocol.state.folders import rotating_folder
from unitycli.toolkit import Args, Record, Steps
from unitycli.tools.game.session import Game

_KEPT_SHEETS = 20
_DRAW_TIMEOUT = 10  # seconds
_PNG_END = b"IEND\xaeB`\x82"
_CAUSE = "Is the Editor minimized, or the desktop locked?"


class CaptureStep(Args, kw_only=True):
    label: str = ""


class Capture(Record, kw_only=True):
    frame: int
    label: str
    changed: Annotated[float | UnsetType, "the share of pixels that differ from the capture before"] = UNSET


class Captures:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._taken: list[tuple[Capture, Path]] = []
        self._name = f"{time.strftime('%Y%m%d-%H%M%S')}-{game.id[:6]}"

    def take(self, step: CaptureStep) -> Steps[None]:
        """Captures the frame that is held. Unity draws it once it is let go, so this takes a frame."""
        game = self._game
        file = self._folder() / f"{self._name}.{len(self._taken)}.part.png"
        game.call("game.capture", path=str(file))
        self._taken.append((Capture(frame=game.frame, label=step.label), file))
        yield from game.advance()

    def await_files(self) -> Steps[None]:
        """Lets the game run until Unity has written the pictures, which it does late and not in one step."""
        deadline = time.monotonic() + _DRAW_TIMEOUT
        while late := [capture.frame for capture, file in self._taken if not _is_whole(file)]:
            if time.monotonic() > deadline:
                raise ToolError("wait_timeout", f"The Game view did not draw frame {late[0]}. {_CAUSE}")
            yield from self._game.advance()

    def contact_sheet(self) -> tuple[Path | None, list[Capture]]:
        """Joins the pictures that were written."""
        whole = [(capture, file) for capture, file in self._taken if _is_whole(file)]
        if not whole:
            return None, []
        from unitycli.tools.game.contact_sheet import write_contact_sheet

        sheet = self._folder() / f"{self._name}-sheet.png"
        figures = write_contact_sheet([(file, f"frame {each.frame}  {each.label}") for each, file in whole], sheet)
        for (capture, _), (changed, is_blank) in zip(whole, figures, strict=True):
            capture.changed = UNSET if changed is None else changed
            if is_blank:
                self._game.ctx.warnings.append(f"The capture of frame {capture.frame} is all one colour. {_CAUSE}")
        return sheet, [capture for capture, _ in whole]

    def delete_parts(self) -> None:
        for _, file in self._taken:
            file.unlink(missing_ok=True)

    def _folder(self) -> Path:
        return rotating_folder(self._game.ctx.root, "playthroughs", "*-sheet.png", _KEPT_SHEETS)


def _is_whole(file: Path) -> bool:
    return file.exists() and file.read_bytes().endswith(_PNG_END)
