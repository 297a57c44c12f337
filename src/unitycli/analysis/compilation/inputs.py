"""All that goes into one assembly, and whether Unity's own outputs were made from just that."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct

from unitycli.analysis.compilation.last_build import Assembly, LastBuild
from unitycli.formats.portable_pdb import PortablePdb
from unitycli.storage import disk


class InputFile(Struct, frozen=True):
    option: str  # such as `reference`; empty for a script
    path: str
    digest: str  # empty for a file of Unity's installation


class Inputs(Struct, frozen=True):
    assembly: Assembly
    files: list[InputFile]

    def of(self, option: str) -> list[InputFile]:
        return [file for file in self.files if file.option == option]

    def fingerprint(self, compiler: list[str]) -> str:
        """Sums up all that decides what the compiler says. A reference counts by its content, wherever it lies."""
        arguments = self.assembly.arguments
        files = [
            (file.option, "" if file.option == "reference" and file.digest else file.path, file.digest)
            for file in self.files
        ]
        parts = [compiler, self.assembly.name, arguments.flags, arguments.has_documentation, files]
        return disk.digest(msgspec.json.encode(parts))

    def response_file(self, folder: Path) -> bytes:
        """Writes the compiler's arguments, with every output in `folder`."""
        arguments, stem = self.assembly.arguments, f"{folder.as_posix()}/{self.assembly.name}"
        lines = ["-nostdlib", "-nologo", "-utf8output", *arguments.flags]
        lines += [f'-out:"{stem}.dll"', f'-refout:"{stem}.ref.dll"']
        if arguments.has_documentation:
            lines.append(f'-doc:"{stem}.xml"')
        lines += [f'-{file.option}:"{file.path}"' if file.option else f'"{file.path}"' for file in self.files]
        return "\n".join(lines).encode("utf-8-sig")


def made_unitys_outputs(root: Path, build: LastBuild, inputs: Inputs) -> bool:
    """Whether Unity has compiled exactly these inputs without an error.

    Time stamps cannot tell, since a failed build leaves older outputs behind. The assembly's symbols can: they hold
    the checksum of each script, the defines, and the id of each reference.
    """
    name, arguments = inputs.assembly.name, inputs.assembly.arguments
    symbols, options = (root / build.output(name, ending) for ending in (".pdb", ".rsp"))
    try:
        pdb = PortablePdb(disk.read(str(symbols)) or b"")
    except ValueError:
        return False
    if options.stat().st_mtime_ns > symbols.stat().st_mtime_ns or pdb.defines() != set(arguments.defines):
        return False
    if [file.path for file in inputs.of("")] != arguments.sources:
        return False
    # What a source generator adds is in a folder with the generator's name.
    generators = {Path(file.path).stem for file in inputs.of("analyzer")}
    written = [sha for path, sha in pdb.checksums.items() if sha and generators.isdisjoint(path.split("/")[-3:-2])]
    if sorted(written) != sorted(file.digest for file in inputs.of("")):
        return False
    references = inputs.of("reference")
    return len(references) == len(arguments.paths("reference")) and all(
        _was_referenced(pdb, root / file.path) for file in references if file.digest
    )


def _was_referenced(pdb: PortablePdb, reference: Path) -> bool:
    content = disk.read(os.fspath(reference)) or b""
    return any(mvid in content for mvid in pdb.mvids(reference.name))
