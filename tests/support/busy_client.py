"""One of many clients that work on a project at once: `busy_client.py PROJECT NUMBER CALLS`. Prints what it saw.

It creates objects under names of its own and later deletes them by name. So a lost or doubled write shows as an error,
or as a difference between the scene and what it reports.
"""

import json
import random
import subprocess
import sys
import time
from pathlib import Path

from unitycli.client.connection import connect

TIMEOUT_MS = 280_000


def main(project, number, calls):
    chance = random.Random(number)
    no_bridge = number % 4 == 3
    client = connect(project, no_bridge)
    alive, unsure, sightings = [], [], []

    def by_command_line(tool, args, timeout_ms):
        words = ["invoke", "--tool", tool, "--stdin", "--format", "json", "--timeout", str(timeout_ms)]
        command = [sys.executable, "-m", "unitycli", *words, *["--no-bridge"] * no_bridge]
        return json.loads(subprocess.run(command, cwd=project, input=json.dumps(args).encode(), stdout=-1).stdout)

    def call(tool, may_be_cut=False, **args):
        response = (by_command_line if chance.random() < 0.1 else client.call)(tool, args, timeout_ms=TIMEOUT_MS)
        if may_be_cut and not response["ok"] and response["error"]["code"] == "outcome_unknown":
            return None
        assert response["ok"] and not response.get("failed"), (tool, args, response)
        return response["data"]

    for step in range(calls):
        name, roll = f"client {number} step {step}", chance.random()
        if roll < 0.2 and len(alive) < 10:
            call("gameobject", action="create", name=name)
            alive.append(name)
        elif roll < 0.3 and len(alive) < 10:
            names, atomic = [f"{name} a", f"{name} b"], roll < 0.28
            commands = [{"tool": "gameobject", "args": {"action": "create", "name": each}} for each in names]
            (alive if call("batch", not atomic, commands=commands, atomic=atomic) else unsure).extend(names)
        elif roll < 0.55 and alive:
            call("gameobject", action="delete", target=alive.pop(chance.randrange(len(alive))))
        elif roll < 0.75 and alive:
            assert call("gameobject.find", search_term=chance.choice(alive))["totalCount"] == 1
        elif roll < 0.85 or no_bridge:
            assert call("__test.echo", text=name) == {"echo": name}
        else:
            sent = time.time()
            data = client.request("GET", "/ping")["data"]
            assert "whyNoBridge" not in data, data
            sightings.append([data["instanceId"], sent, time.time()])
    client.close()
    print(json.dumps({"alive": alive, "unsure": unsure, "sightings": sightings}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
