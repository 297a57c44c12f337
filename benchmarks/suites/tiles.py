"""How the time of the `tilemap` tool grows with the number of tiles."""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from shutil import copytree

from benchmarks.cases import TILE, prepare_tiles
from benchmarks.fronts import Api
from benchmarks.report import heading, ms, row

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "Playground"
SIZES = (10_000, 100_000)
WIDTH, ROUNDS = 100, 3


def steps(size):
    """Gives the calls of one round, each with the number of tiles that it must leave."""
    return {
        "paint a map": ({"action": "paint", "map": f"{'#' * WIDTH}\n" * (size // WIDTH), "legend": {"#": TILE}}, size),
        "paint one more cell": ({"action": "fill", "tile": TILE, "at": [-1, 0]}, size + 1),
        "read the map": ({"action": "get"}, size + 1),
        "erase all": ({"action": "erase", "all": True}, 0),
    }


def run(projects, report, options):
    times = {}
    with tempfile.TemporaryDirectory() as folder, closing(Api(copytree(EXAMPLE, Path(folder, "Tiles")))) as api:
        prepare_tiles(api)
        for size in SIZES * ROUNDS:
            for name, (args, left) in steps(size).items():
                start = time.perf_counter()
                answer = api.call("tilemap", target="Bench Tiles", **args).answer
                times.setdefault(name, {}).setdefault(size, []).append(time.perf_counter() - start)
                assert answer["tileCount"] == left, answer
    heading("tiles, least ms", *(f"{size:,}" for size in SIZES))
    for name, by_size in times.items():
        small, large = (min(by_size[size]) for size in SIZES)
        row(name, ms(small), ms(large))
        report.target(f"{name}: 100,000 tiles against 10,000", large / small, "<=", 12)
