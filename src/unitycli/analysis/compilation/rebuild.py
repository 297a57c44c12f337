"""Compiles, in order, the assemblies whose inputs have changed. It takes no lock, and may run on any thread."""

import os
import re
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from msgspec import Struct

from unitycli.analysis.compilation import last_build, roslyn, setup_changes
from unitycli.analysis.compilation.inputs import InputFile, Inputs, made_unitys_outputs
from unitycli.analysis.compilation.last_build import Assembly
from unitycli.analysis.compilation.memory import Memory
from unitycli.analysis.compilation.refusal import unsure
from unitycli.analysis.compilation.survey import Survey
from unitycli.errors import ToolError, not_allowed
from unitycli.storage import disk
from unitycli.system.trust import is_trusted

_LOG = "compiler.log"
_MESSAGE = re.compile(r"^(?:.+?\(\d+,\d+\): )?(error|warning) \w+: .*\S", re.MULTILINE)
# Each compiler uses several cores by itself.
_COMPILERS_AT_ONCE = max(1, min(4, (os.cpu_count() or 1) // 2))


class Verdict(Struct):
    errors: list[str] = []
    warnings: list[str] = []
    compiled: list[str] = []  # the assemblies for which a compiler ran
    blocked: list[str] = []  # those that need one with errors
    unchecked: list[str] = []  # changed scripts that only a player's build compiles


class Rebuild:
    """One compile of a project. `verdict` fills as it goes, and setting `cancelled` ends it."""

    def __init__(self, root: Path, find_contents: Callable[[], Path]) -> None:
        """`find_contents` gives the folder in which the Unity installation has its files."""
        self._root, self._find_contents = root, find_contents
        self.verdict = Verdict()
        self.cancelled = threading.Event()
        # The reference assembly of each finished assembly: None if it has no scripts left, absent if it has errors.
        self._made: dict[str, str | None] = {}
        self._files: dict[tuple[str, str], InputFile] = {}

    def run(self) -> Verdict:
        self._build = last_build.read(self._root)
        contents = self._find_contents()
        self._contents = os.path.normcase(os.path.join(os.path.realpath(contents), ""))
        self._compiler = roslyn.find(contents)
        self._survey = Survey(self._root, self._build)
        self._memory = Memory(self._root)
        setup_changes.refuse_changes(self._root, self._build, self._survey, self._memory)
        try:
            self.verdict.unchecked = setup_changes.unchecked_scripts(self._root, self._build, self._survey)
            self._run_in_order()
        finally:
            self._memory.save()
        return self.verdict

    def _run_in_order(self) -> None:
        assemblies = self._build.assemblies
        needs = {
            name: set(filter(None, map(self._build.producer, assembly.arguments.paths("reference"))))
            for name, assembly in assemblies.items()
        }
        if unknown := set().union(*needs.values()) - assemblies.keys():
            raise unsure(f"Unity did not finish its last compile, which still refers to {min(unknown)}")
        order = TopologicalSorter(needs)
        try:
            order.prepare()
        except CycleError as error:
            raise unsure(f"the assemblies {', '.join(error.args[1][1:])} refer to each other") from None
        with ThreadPoolExecutor(_COMPILERS_AT_ONCE) as pool:
            while ready := sorted(order.get_ready()):
                blocked = [name for name in ready if not needs[name] <= self._made.keys()]
                self.verdict.blocked += blocked
                all_inputs = [self._inputs(assemblies[name]) for name in ready if name not in blocked]
                changed = [inputs for inputs in all_inputs if not self._needs_no_compiler(inputs)]
                for inputs, printed in zip(changed, pool.map(self._compile, changed), strict=True):
                    self.verdict.compiled.append(inputs.assembly.name)
                    self._take(inputs, printed)
                order.done(*ready)

    def _inputs(self, assembly: Assembly) -> Inputs:
        files = [self._file("", script) for script in self._survey.sources(assembly.name)]
        for option, recorded in assembly.arguments.inputs:
            producer = self._build.producer(recorded) if option == "reference" else None
            if path := self._made[producer] if producer else recorded:
                files.append(self._file(option, path))
        inputs = Inputs(assembly, files)
        if all(file.digest for file in inputs.of("reference")):
            raise unsure(f"another installation of Unity last compiled them, not the one in {self._contents}")
        return inputs

    def _file(self, option: str, path: str) -> InputFile:
        """Looks at a file once, however many assemblies use it."""
        if (option, path) not in self._files:
            absolute = os.path.join(self._root, path)
            # An analyzer is run, so it must really lie in the installation, and not just have a path through it.
            resolved = os.path.realpath(absolute) if option == "analyzer" or os.path.isabs(path) else absolute
            is_unitys = bool(option) and os.path.normcase(resolved).startswith(self._contents)
            digest = "" if is_unitys and os.path.isfile(resolved) else self._memory.digest(path)
            if digest is None:
                raise unsure(f"{path} is gone, and Unity last compiled with it")
            self._files[option, path] = InputFile(option, Path(resolved).as_posix() if is_unitys else path, digest)
        return self._files[option, path]

    def _needs_no_compiler(self, inputs: Inputs) -> bool:
        """Takes the outcome for these inputs from Unity's build or from an earlier one of ours, if either has it."""
        name, fingerprint = inputs.assembly.name, inputs.fingerprint(self._compiler)
        if not inputs.of(""):
            self._made[name] = None
            return True
        unitys = self._build.output(name, ".ref.dll")
        if digest := self._memory.digest(unitys):
            proof = fingerprint + digest
            if self._memory.built_by_unity.get(name) == proof or made_unitys_outputs(self._root, self._build, inputs):
                self._memory.built_by_unity[name], self._made[name] = proof, unitys
                return True
        if (printed := disk.read(str(self._memory.outputs(fingerprint) / _LOG))) is not None:
            self._take(inputs, printed.decode("utf-8-sig", "replace"))
            return True
        self._check_analyzers(inputs)
        return False

    def _check_analyzers(self, inputs: Inputs) -> None:
        foreign = [file.path for file in inputs.of("analyzer") if file.digest]
        if foreign and not is_trusted(self._root):
            raise not_allowed(
                f"Compiling {inputs.assembly.name} would run the analyzer {foreign[0]}, which is the project's code "
                "and not Unity's. If you trust the project, allow that with `unitycli trust`.",
                analyzers=foreign,
            )

    def _take(self, inputs: Inputs, printed: str) -> None:
        """Adds what the compiler said of an assembly to the verdict."""
        messages = list(_MESSAGE.finditer(printed))
        errors = [message[0] for message in messages if message[1] == "error"]
        self.verdict.errors += errors
        self.verdict.warnings += [message[0] for message in messages if message[1] == "warning"]
        if not errors:
            folder = self._memory.outputs(inputs.fingerprint(self._compiler))
            self._made[inputs.assembly.name] = (folder / f"{inputs.assembly.name}.ref.dll").as_posix()

    def _compile(self, inputs: Inputs) -> str:
        """Runs the compiler and gives what it printed. That and the reference assembly are kept."""
        name = inputs.assembly.name
        with tempfile.TemporaryDirectory(dir=self._memory.folder, ignore_cleanup_errors=True) as scratch:
            folder, kept = Path(scratch), Path(scratch, "kept")
            kept.mkdir()
            (folder / "arguments.rsp").write_bytes(inputs.response_file(folder))
            code = self._run_compiler(folder / "arguments.rsp", kept / _LOG)
            printed = (kept / _LOG).read_bytes().decode("utf-8-sig", "replace")
            errors = [message[0] for message in _MESSAGE.finditer(printed) if message[1] == "error"]
            if not errors and (code or not (folder / f"{name}.ref.dll").is_file()):
                message = f"The compiler ended with code {code} on {name}, and named no error. {printed[-500:]}"
                raise ToolError("tool_execution_failed", message.strip())
            for file in inputs.files:
                if file.digest and file.digest != self._memory.digest(file.path):
                    raise ToolError("tool_execution_failed", f"{file.path} changed during the compile. Run it again.")
            if not errors:
                (folder / f"{name}.ref.dll").rename(kept / f"{name}.ref.dll")
            # An error without a place, such as a full disk, may pass.
            if not any(error.startswith("error") for error in errors):
                with suppress(OSError):  # another compile has just kept the same
                    kept.rename(self._memory.outputs(inputs.fingerprint(self._compiler)))
        return printed

    def _run_compiler(self, response_file: Path, log: Path) -> int:
        if self.cancelled.is_set():
            raise CancelledError
        process = roslyn.start(self._compiler, response_file, self._root, log)
        while process.poll() is None:
            if self.cancelled.wait(0.02):
                process.kill()
                process.wait()
                raise CancelledError
        return process.returncode
