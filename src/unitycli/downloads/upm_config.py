"""Reads the user's and the machine's settings for Unity's Package Manager. A project cannot supply any."""

import os
import re
import sys
import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct, field

from unitycli.downloads.background import failure


class Credentials(Struct, frozen=True):
    token: str = ""
    basic: str = field(default="", name="_auth")
    always: bool = field(default=False, name="alwaysAuth")

    def header(self) -> str:
        """The value for `Authorization`; empty if there is none."""
        token, basic = self.token.strip(), self.basic.strip()
        # The HTTP library would quote the secret in its error.
        if not re.fullmatch(r"[ -~]*", token + basic):
            raise failure("Its token in .upmconfig.toml has a character that HTTP cannot carry. Copy it again.")
        if token:
            return f"Bearer {token}"
        return f"Basic {basic}" if basic else ""


class UpmConfig(Struct, frozen=True):
    credentials: dict[str, Credentials] = field(default={}, name="npmAuth")  # by the registry's URL
    certificates: str = field(default="", name="caFile")


def read_config() -> UpmConfig:
    """Reads both files. The user's settings win."""
    if sys.platform == "win32":
        machine_file = Path(os.environ.get("ALLUSERSPROFILE", r"C:\ProgramData"), "Unity", "config", "upmconfig.toml")
    else:
        machine_file = Path("/etc/upmconfig.toml")
    machine = _read(Path(os.environ.get("UPM_GLOBAL_CONFIG_FILE") or machine_file))
    user = _read(Path(os.environ.get("UPM_USER_CONFIG_FILE") or os.path.expanduser("~/.upmconfig.toml")))
    return UpmConfig(machine.credentials | user.credentials, user.certificates or machine.certificates)


def _read(path: Path) -> UpmConfig:
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), UpmConfig, strict=False)
    except FileNotFoundError:
        return UpmConfig()
    except UnicodeError:
        raise failure(f"Cannot read {path}: it is not saved as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise failure(f"Cannot read {path}: {error}") from None
