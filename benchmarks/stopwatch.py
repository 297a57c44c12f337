"""Runs and times the commands that it is sent, one JSON line each.

A child's peak memory starts at its parent's, so the parent has to be a process as small as this one.
"""

import json
import os
import signal
import sys
import time

if __name__ == "__main__":
    for line in sys.stdin:
        words, folder, given, output, errors, limit = json.loads(line)
        os.chdir(folder)
        streams = [(0, given, os.O_RDONLY), (1, output, os.O_WRONLY), (2, errors, os.O_WRONLY)]
        opening = [(os.POSIX_SPAWN_OPEN, *stream, 0) for stream in streams]
        began = time.perf_counter()
        child = os.posix_spawnp(words[0], words, os.environ, file_actions=opening)
        signal.signal(signal.SIGALRM, lambda *_, child=child: os.kill(child, signal.SIGKILL))
        signal.alarm(limit)
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - began
        signal.alarm(0)
        print(json.dumps([seconds, usage.ru_maxrss * 1024, os.waitstatus_to_exitcode(status)]), flush=True)
