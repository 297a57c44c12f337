"""Leaves in Library/Bee what Unity 2022.3 does when it builds the scripts, with the .NET SDK's compiler."""

import json
import os
import shlex
import subprocess
import time
from pathlib import Path

from support.csharp import toolchain

DAG = "Library/Bee/artifacts/1900b0aE.dag"


def install_unity(folder):
    """Makes an installation whose compiler notes each of its starts in `starts`. Gives the Unity program."""
    dotnet, csc, *options = toolchain().csc
    data = folder / "Editor" / "Data"
    for name in ("NetCoreRuntime", "DotNetSdkRoslyn", "Managed", "Tools"):
        (data / name).mkdir(parents=True)
    (data / "DotNetSdkRoslyn" / "csc.dll").touch()
    mscorlib = next(option[3:] for option in options if option.endswith("mscorlib.dll"))
    (data / "Managed" / "mscorlib.dll").write_bytes(Path(mscorlib).read_bytes())
    starts, hook = (shlex.quote(str(folder / name)) for name in ("starts", "hook.sh"))
    host = data / "NetCoreRuntime" / "dotnet"
    script = f'echo >> {starts}\n[ -e {hook} ] && . {hook}\nshift 2\nexec {shlex.join([dotnet, csc])} "$@"'
    host.write_text(f"#!/bin/sh\nexport DOTNET_TieredPGO=0\n{script}\n", "utf-8")
    host.chmod(0o755)
    (folder / "starts").touch()
    (folder / "Editor" / "Unity").touch()
    return folder / "Editor" / "Unity"


def record(root, unity, assemblies, *, compiles=False, options=(), packages=None):
    """Writes the records of a build. `assemblies` has, in order, each name with its asmdef, scripts and references."""
    (root / DAG).mkdir(parents=True, exist_ok=True)
    listed = []
    for name, (asmdef, sources, references) in assemblies.items():
        lines = ["-target:library", f'-out:"{DAG}/{name}.dll"', f'-refout:"{DAG}/{name}.ref.dll"']
        lines += ["-define:UNITY_EDITOR", f'-r:"{unity.parent}/Data/Managed/mscorlib.dll"']
        lines += [*(f'-r:"{DAG}/{each}.ref.dll"' for each in references), *(f'"{path}"' for path in sources)]
        lines += ["-langversion:9.0", "/deterministic", "/optimize+", "/debug:portable", "/nologo", *options]
        (root / DAG / f"{name}.rsp").write_bytes("\r\n".join(lines).encode())
        settings = {"Defines": ["UNITY_EDITOR"], "LanguageVersion": "9.0", "Path": str(root)}
        settings["PrebuiltReferences"] = [f"{unity.parent}/Data/Managed/mscorlib.dll"]
        listed.append({"Name": name, "Asmdef": asmdef, **settings})
        if compiles:
            command = [*toolchain().csc[:2], "/nostdlib", "/noconfig", f"@{DAG}/{name}.rsp"]
            subprocess.run(command, cwd=root, env=os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"})
    resolved = [{"Name": name, "ResolvedPath": folder} for name, folder in (packages or {}).items()]
    data = {
        "BeeBuildProgramCommon.Data.ConfigurationData": {"Packages": resolved},
        "ScriptCompilationBuildProgram.Data.ScriptCompilationData": {
            "Assemblies": listed,
            "BuildTarget": "StandaloneLinux64",
        },
    }
    (root / "Library/Bee/1900b0aE-inputdata.json").write_text(json.dumps(data), "utf-8")
    (root / "Library/Bee/tundra.log.json").write_bytes(b'{"msg":"init","dagFile":"Library/Bee/1900b0aE.dag"}\n')
    time.sleep(0.02)  # so that what a test changes next has a later time stamp
