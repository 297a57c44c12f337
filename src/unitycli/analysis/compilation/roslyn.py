"""Finds and starts the C# compiler of a Unity installation."""

import os
import subprocess
from pathlib import Path

from unitycli.errors import ToolError

# The folder of the runtime and that of the compiler. The second layout is the .NET SDK's.
_LAYOUTS = (("NetCoreRuntime", "DotNetSdkRoslyn"), ("DotNetSdk", "DotNetSdk/sdk/*/Roslyn/bincore"))


def find(contents: Path) -> list[str]:
    """Gives the compiler's command. `contents` is `Editor/Data`, or `Unity.app/Contents`."""
    dotnet = "dotnet.exe" if os.name == "nt" else "dotnet"
    for base in (contents, contents / "Resources" / "Scripting"):
        for runtime, pattern in _LAYOUTS:
            if (base / runtime / dotnet).is_file() and (found := sorted(base.glob(f"{pattern}/csc.dll"))):
                return [str(base / runtime / dotnet), "exec", str(found[-1])]
    raise ToolError("tool_execution_failed", f"This Unity's C# compiler was not found in {contents}. Upgrade unitycli.")


def start(compiler: list[str], response_file: Path, directory: Path, log: Path) -> subprocess.Popen[bytes]:
    """Starts the compiler in `directory`. Its arguments are in a file, because Windows limits a command's length."""
    with log.open("wb") as output:
        return subprocess.Popen(
            [*compiler, "-noconfig", f"@{response_file}"],
            cwd=directory,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
