"""Each group of benchmarks runs our program and then the peer's, and adds rows to the table."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from context import SPONZA, Bench
from prepare import ROOT, call
from realtime import realtime, stages, texel
from table import Row

MAP = "env/noon_grass_1k.hdr"
MODEL = "vox/mmmm_scene_church1.vox"
TITLES = {
    "cornell": "Cornell box",
    SPONZA: "Sponza",
    "terrain256": "Terrain 256",
    "terrain1024": "Terrain 1024",
    "material": "`material`",
    "room": "`room`",
    "sponza": "Textured Sponza",
    "town": "Town",
    "sphereflake": "`sphereflake` at depth 6",
}
KINDS = {"bounce2": "second bounce"}

TERRAIN_TARGETS = {"bounce": 5, "sun": 4, "camera": 2.5}
RAY_TARGETS: dict[str, dict[str, float]] = {
    SPONZA: {"bounce": 2, "bounce2": 2, "shadow": 1.5, "camera": 1},
    "terrain256": TERRAIN_TARGETS,
    "terrain1024": TERRAIN_TARGETS,
    "sphereflake": {"bounce": 1.5, "bounce2": 1.5},
}
PATH_TARGETS = {"cornell": 3, SPONZA: 2, "terrain256": 6}
TERRAIN_MB_TARGET = 100
SHADING_TARGETS = {"material": 3, "room": 3, "sponza": 3, "town": 10}
LAMP_SCENES = {f"lamps{count}": f"{count} lamps" for count in (2, 8, 32, 200)} | {"town": "Town"}

# Beyond these shares, in per cent, the two sides are not doing the same work.
DIFFERING_HITS = 0.1
DIFFERING_MEANS = 1
DIFFERING_MODELS = 10


def rays(bench: Bench) -> None:
    for name, targets in RAY_TARGETS.items():
        for isa in bench.table.isas:
            with TemporaryDirectory() as folder:
                ours = bench.figures("bench_rays", isa, bench.scene(name), "all", folder)
                theirs = bench.figures("bench_embree_rays", isa, folder)
            for kind, target in targets.items():
                work = f"{TITLES[name]}, {KINDS.get(kind, kind)} rays"
                bench.table.add(Row(work, "Mrays/s", "Embree", target), isa, ours[kind], theirs[kind])
                bench.check(f"{work}, {isa}: the hits differ", theirs[f"{kind}.differ"], DIFFERING_HITS)


def build(bench: Bench) -> None:
    for isa in bench.table.isas:
        with TemporaryDirectory() as folder:
            ours = bench.figures("bench_build", isa, bench.scene(SPONZA), folder)
            theirs = bench.figures("bench_embree_build", isa, folder)
        for key, unit in ("time", "ms"), ("memory", "MB"):
            row = Row(f"Sponza BVH, {key}", unit, "Embree", 1.5, less_is_better=True, at_most=True)
            bench.table.add(row, isa, ours[key], theirs[key])
    megabytes = bench.figures("bench_memory")["memory"]
    bench.table.notes.append(
        f"A 1024x256x1024 terrain takes {megabytes:.0f} MB; the target is under {TERRAIN_MB_TARGET} MB."
    )


def path_rows(title: str, peer: str, target: float | None) -> dict[str, Row]:
    return {
        "cost": Row(f"{title}, time to equal error", "s", peer, target, less_is_better=True),
        "speed": Row(f"{title}, samples", "Msamples/s", peer),
        "error": Row(f"{title}, error at 16 spp", "relative MSE", peer, less_is_better=True),
    }


def paths(bench: Bench) -> None:
    for name, target in PATH_TARGETS.items():
        title = TITLES[name]
        rows = path_rows(title, "OSPRay", target)
        with TemporaryDirectory() as folder:
            for isa in bench.table.isas:
                ours = bench.figures("bench_paths", isa, bench.scene(name), folder)
                theirs = bench.figures("bench_ospray_avx2" if isa == "avx2" else "bench_ospray", folder)
                for key, row in rows.items():
                    bench.table.add(row, isa, ours[key], theirs[key])
                percent = 100 * (ours["mean"] / theirs["mean"] - 1)
                bench.check(f"{title}, {isa}: the converged means differ", percent, DIFFERING_MEANS)


def best_takes(bench: Bench, peer: str, folder: Path) -> dict[str, float]:
    """The figures of the peer's best mode, on the scene that is in `folder`."""
    call(bench.peers / "renderers/bin/python", ROOT / f"bench/peers/{peer}_takes.py", folder)
    modes = [bench.figures("bench_judge", path.parent) for path in sorted(folder.glob(f"{peer}/*/seconds"))]
    return min(modes, key=lambda figures: figures["cost"])


def shading(name: str, bench: Bench) -> None:
    title, scene = TITLES[name], bench.corpus if name == "sponza" else name
    folder = bench.programs.parent / "takes" / name
    shutil.rmtree(folder, ignore_errors=True)
    ours = {isa: bench.figures("bench_shading", isa, scene, folder) for isa in bench.table.isas}
    peers = {peer: best_takes(bench, peer.lower(), folder) for peer in ("Mitsuba", "Cycles")}
    faster, slower = sorted(peers, key=lambda peer: peers[peer]["cost"])
    rows = [*path_rows(title, faster, SHADING_TARGETS[name]).items()]
    rows.append(("cost", path_rows(title, slower, None)["cost"]))
    for isa, figures in ours.items():
        for key, row in rows:
            bench.table.add(row, isa, figures[key], peers[row.peer][key])
        for peer, theirs in peers.items():
            percent = 100 * (figures["mean"] / theirs["mean"] - 1)
            bench.check(f"{title}, {isa}: {peer}'s mean differs", percent, DIFFERING_MODELS)


def lamps(bench: Bench) -> None:
    for name, title in LAMP_SCENES.items():
        row = Row(f"{title}, lamp tree, time to equal error", "s", "our alias table", less_is_better=True)
        for isa in bench.table.isas:
            tree, power = (
                bench.figures("bench_shading", isa, name, f"sampling.lamps={sampler}")["cost"]
                for sampler in ("tree", "power")
            )
            bench.table.add(row, isa, tree, power)


def materials(bench: Bench) -> None:
    row = Row("1,000 materials, a sample", "ns", "our 10", 1.2, less_is_better=True, at_most=True)
    for isa in bench.table.isas:
        many, few = (bench.figures("bench_shading", isa, f"materials{n}")["speed"] for n in (1000, 10))
        bench.table.add(row, isa, 1000 / many, 1000 / few)


def best_milliseconds(picture: Path, *command: str | Path) -> float:
    """From the start of a command that writes `picture` to its end."""
    print(*command, file=sys.stderr)
    times = []
    for _ in range(5):
        begin = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(1000 * (time.perf_counter() - begin))
        picture.unlink()  # Fails if there is none.
    return min(times)


def start(bench: Bench) -> None:
    row = Row("Process start to a 1-sample PNG", "ms", "Cycles", 10, less_is_better=True)
    model = bench.scene(MODEL)
    blender = ["blender", "--background", "--factory-startup", "-noaudio"]
    script = ROOT / "bench/peers/cycles_scene.py"
    with TemporaryDirectory() as name:
        folder = Path(name)
        picture = folder / "1.png"
        bench.figures("bench_export_model", model, folder)
        save: list[str | Path] = [*blender, "--python-exit-code", "1", "--python", script, "--", folder]
        subprocess.run(save, check=True, stdout=subprocess.DEVNULL)
        theirs = best_milliseconds(picture, *blender, folder / "scene.blend", "-o", folder / "#", "-f", "1")
        for isa in bench.table.isas:
            options = ["--spp", "1", "--isa", isa, "--quiet", "--output"]
            ours = best_milliseconds(picture, bench.programs / "voxlume", "render", model, *options, picture)
            bench.table.add(row, isa, ours, theirs)


@dataclass
class Group:
    run: Callable[[Bench], None]
    files: tuple[str, ...] = ()  # Of the corpus.


GROUPS = {
    "rays": Group(rays, (SPONZA,)),
    "build": Group(build, (SPONZA,)),
    "paths": Group(paths, (SPONZA,)),
    **{
        name: Group(partial(shading, name), (SPONZA, MAP) if name == "sponza" else ())
        for name in SHADING_TARGETS
    },
    "lamps": Group(lamps),
    "materials": Group(materials),
    "start": Group(start, (MODEL,)),
    "realtime": Group(realtime, (SPONZA,)),
    "texel": Group(texel),
    "stages": Group(stages, (SPONZA, MAP)),
}
