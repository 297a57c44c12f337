"""Times processes and functions."""

import json
import math
import statistics
import subprocess
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

UNITYCLI = Path(sys.executable).with_name("unitycli")


class Sample(NamedTuple):
    seconds: float
    answer: Any = None
    peak: int = 0  # bytes of memory; known only for a whole process


@cache
def _stopwatch():
    command = [sys.executable, "-IS", Path(__file__).with_name("stopwatch.py")]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def process(folder, *words, given=b"", codes=(0,), limit=0):
    """A whole process, from its start to its end. The answer is its output; None if `limit` seconds have ended it."""
    with NamedTemporaryFile(buffering=0) as source, NamedTemporaryFile() as output, NamedTemporaryFile() as errors:
        source.write(given)
        request = [list(map(str, words)), str(folder), source.name, output.name, errors.name, limit]
        print(json.dumps(request), file=_stopwatch().stdin, flush=True)
        seconds, peak, code = json.loads(_stopwatch().stdout.readline())
        if limit and seconds >= limit:
            return Sample(seconds, None, peak)
        text = output.read().decode()
        assert code in codes, f"{words} exited with {code}: {text[-2000:]}{errors.read().decode()[-2000:]}"
    return Sample(seconds, text, peak)


def timed(function, /, *args, **named):
    began = time.perf_counter()
    answer = function(*args, **named)
    return Sample(time.perf_counter() - began, answer)


def expecting(text, sample):
    assert text in str(sample.answer), f"{text!r} is not in the answer: {str(sample.answer)[:2000]}"
    return sample


def interleaved(rounds, contenders, *, warm_up=1, patience=math.inf):
    """The median time and the highest peak of each. They take turns, so that a change in load affects them alike.

    If the first round takes more than `patience` seconds, it is the only one.
    """
    samples, began = {name: [] for name in contenders}, time.monotonic()
    for number in range(warm_up + rounds):
        for name, contender in contenders.items():
            samples[name].append(contender()._replace(answer=None))
        if number == 0 and time.monotonic() - began > patience:
            warm_up = 0
            break
    return {name: _summary(taken[warm_up:]) for name, taken in samples.items()}


def _summary(samples):
    return Sample(statistics.median(each.seconds for each in samples), peak=max(each.peak for each in samples))
