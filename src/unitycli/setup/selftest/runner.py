"""Runs the steps on a throwaway project, and leaves nothing running or lying about."""

import os
import platform
import shutil
import subprocess
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from unitycli.backends.live.process.editor_log import PROJECT_LOG
from unitycli.errors import ToolError
from unitycli.protocol.calling import control
from unitycli.setup.selftest import report
from unitycli.setup.selftest.report import StepResult
from unitycli.setup.selftest.steps import Step
from unitycli.setup.selftest.trial import Failed, Skipped, Trial
from unitycli.storage import disk
from unitycli.version import VERSION

_LOG_BYTES = 1 << 17


class SelfTest:
    """One run. `say` gets a line for the person who watches."""

    def __init__(self, program: Path, *, headless: bool, say: Callable[[str], None]) -> None:
        # The bridge, which starts the Editor, inherits these.
        os.environ["UNITY_EDITOR"] = str(program)
        os.environ.pop("UNITYCLI_NO_BRIDGE", None)
        self.root = Path(tempfile.mkdtemp(prefix="unitycli-")).resolve() / "SelfTest"
        self.results: list[StepResult] = []
        self.was_interrupted = False
        self._trial = Trial(self.root, program, headless, say)
        self._trial.facts |= {
            "unitycli": VERSION,
            "Python": platform.python_version(),
            "System": platform.platform(),
            "Mode": "headless" if headless else "with a window",
            "Unity": "unknown",
            "Missing reflected members": "unknown",
        }

    def run(self, step: Step) -> StepResult:
        passed = {result.name for result in self.results if result.status == "passed"}
        lacking = [name for name in step.needs if name not in passed]
        if self.was_interrupted:
            result = StepResult(step.name, "skipped", message="The self-test was interrupted.")
        elif lacking:
            result = StepResult(step.name, "skipped", message=f"It needs the step {lacking[0]}, which did not pass.")
        else:
            result = self._attempt(step)
        self.results.append(result)
        return result

    def _attempt(self, step: Step) -> StepResult:
        began, trial = time.monotonic(), self._trial
        trial.evidence = []
        try:
            result = StepResult(step.name, "passed", message=step.run(trial) or "")
        except Skipped as reason:
            result = StepResult(step.name, "skipped", message=str(reason))
        except KeyboardInterrupt:
            self.was_interrupted = True
            result = StepResult(step.name, "skipped", message="It was interrupted.")
        except (Failed, subprocess.TimeoutExpired) as error:
            result = StepResult(step.name, "failed", message=str(error))
        except ToolError as error:
            if error.details:
                trial.evidence.append(msgspec.json.format(msgspec.json.encode(error.details)).decode())
            result = StepResult(step.name, "failed", message=f"{error.message} [{error.code}]")
        except Exception as error:  # an answer of a shape that nobody foresaw is a finding too
            trial.evidence.append(traceback.format_exc())
            result = StepResult(step.name, "failed", message=repr(error))
        return msgspec.structs.replace(result, seconds=round(time.monotonic() - began, 1), evidence=trial.evidence)

    def report(self) -> str:
        log = self.root / PROJECT_LOG if (self.root / PROJECT_LOG).is_file() else self._trial.creation_log
        logs = {}
        with suppress(OSError), log.open("rb") as file:
            file.seek(max(0, log.stat().st_size - _LOG_BYTES))
            logs[log.name] = file.read().decode(errors="replace")
        return report.render(self._trial.facts, self.results, logs, self.root)

    def close(self, *, keep: bool) -> None:
        """Ends the Editor and the bridge, and deletes the project unless it is to be kept."""
        self._trial.close()
        if self.root.is_dir():
            with suppress(ToolError):
                control.stop(self.root)
            self._end_editor()
        if not keep:
            shutil.rmtree(disk.native(str(self.root.parent)), ignore_errors=True)

    def _end_editor(self) -> None:
        """Kills the Editor that a failure has left on the throwaway project. It may be behind a dialog."""
        for process in psutil.process_iter(["cmdline"]):
            if {"-projectPath", str(self.root)} <= set(process.info["cmdline"] or ()):
                with suppress(psutil.Error):
                    process.kill()
                    process.wait(10)
