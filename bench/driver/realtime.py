"""The groups that measure the interactive modes."""

import subprocess
from pathlib import Path
from statistics import fmean

from context import SPONZA, Bench
from prepare import ROOT
from table import Row, figure

PEER = "OSPRay + OIDN"
GREY = {"grey-cornell": "Cornell box", SPONZA: "Sponza", "terrain256": "Terrain 256"}
BUILT_IN = {name: f"`{name}`" for name in ("cornell", "room", "material", "cave")}
TEXTURED_SPONZA = "./"  # The corpus's folder.

# The title, options and target for the frame rate of each output.
OUTPUTS = (
    ("640x360", ("--size", "640x360"), 5),
    ("1280x720 upscaled", ("--size", "1280x720", "--scale", "0.5"), 12),
)

# The settings and the target for the frame rate of each mode.
VOXEL_MODES = {
    "`texel`": (("sampling.mode=texel",), 25),
    "`direct` without reflections": (("sampling.mode=direct", "direct.reflections=false"), 40),
}

STAGES = ("restir_di", "restir_gi", "cache")
STAGE_OPTIONS = ("--size", "320x180", "sampling.bounces=64")
FPS = 30
SEEDS = (1, 2, 3, 4)
SETTLED_MEAN_PERCENT = 3
FADE_SECONDS = 0.25


def judged(bench: Bench, folder: Path, *arguments: str | Path) -> dict[str, float]:
    """The figures of `bench_realtime`, and the FLIP error of the last frame, which stays in `folder`."""
    figures = bench.figures("bench_realtime", *arguments, "--out", folder)
    flip = subprocess.check_output(
        [bench.peers / "flip/bin/python", ROOT / "bench/peers/flip_error.py", folder]
    )
    return figures | {"flip": float(flip)}


def folder_of(bench: Bench, name: str, output: str) -> Path:
    return bench.programs.parent / "walks" / f"{Path(name).stem}-{output.split()[0]}"


def beside_peer(bench: Bench) -> None:
    for name, title in GREY.items():
        for output, options, target in OUTPUTS:
            folder, walk = folder_of(bench, name, output), (bench.scene(name), *options)
            ours = {isa: judged(bench, folder / isa, *walk, "--isa", isa) for isa in bench.table.isas}
            exported = folder / bench.table.isas[0]
            theirs = bench.figures("bench_ospray_realtime", exported)
            theirs |= judged(bench, folder / "peer", *walk, "--judge", exported / "peer")
            work = f"{title}, {output}"
            rows = {
                "frame": Row(f"{work}, a frame", "ms", PEER, target, less_is_better=True),
                "error": Row(f"{work}, error", "relative MSE", PEER, 1, less_is_better=True),
                "flip": Row(f"{work}, FLIP", "mean", PEER, 1, less_is_better=True),
            }
            for isa, figures in ours.items():
                for key, row in rows.items():
                    bench.table.add(row, isa, figures[key], theirs[key])


def realtime(bench: Bench) -> None:
    beside_peer(bench)
    isas = bench.table.isas
    lines = bench.table.listing("Scene", "Output", *(f"ms, {isa}" for isa in isas), "Relative MSE", "FLIP")
    for name in ("room", "material", "cave"):
        for output, options, _ in OUTPUTS:
            folder = folder_of(bench, name, output)
            runs = [judged(bench, folder / isa, name, *options, "--isa", isa) for isa in isas]
            values = [*(run["frame"] for run in runs), runs[0]["error"], runs[0]["flip"]]
            lines.append([BUILT_IN[name], output, *map(figure, values)])


def texel(bench: Bench) -> None:
    folder, walk = folder_of(bench, "terrain256", "texel"), ("terrain256", "--size", "1280x720", "--unjudged")
    ours = {
        (mode, isa): bench.figures("bench_realtime", *walk, *settings, "--isa", isa, "--out", folder)["frame"]
        for mode, (settings, _) in VOXEL_MODES.items()
        for isa in bench.table.isas
    }
    theirs = bench.figures("bench_ospray_realtime", folder)["frame"]
    for (mode, isa), milliseconds in ours.items():
        work, target = f"{GREY['terrain256']}, 1280x720, {mode}", VOXEL_MODES[mode][1]
        bench.table.add(Row(work, "ms", PEER, target, less_is_better=True), isa, milliseconds, theirs)


def small_walk(bench: Bench, name: str, *arguments: str) -> dict[str, float]:
    options = (*STAGE_OPTIONS, "--isa", bench.table.isas[0], *arguments)
    return bench.figures("bench_realtime", bench.scene(name), *options)


def at_equal_time(bench: Bench, name: str, stage: str) -> list[str]:
    """The quicker setting spends its spare time as a program would: on more frames over the same walk."""
    times = {state: small_walk(bench, name, f"realtime.{stage}={state}")["frame"] for state in ("on", "off")}

    def error(state: str) -> float:
        settings = (
            f"realtime.{stage}={state}",
            f"sampling.fps={FPS * max(times.values()) / times[state]:.1f}",
        )
        return fmean(small_walk(bench, name, *settings, f"sampling.seed={seed}")["capped"] for seed in SEEDS)

    on, off = error("on"), error("off")
    return [*map(figure, (times["on"], times["off"], on, off)), f"{off / on:.2f}x"]


def percent_off(ratio: float) -> str:
    percent = 100 * (ratio - 1)
    return f"{percent:+.1f}%{' (missed)' * (abs(percent) > SETTLED_MEAN_PERCENT)}"


def stages(bench: Bench) -> None:
    worth = bench.table.listing("Scene", "Stage", "ms, on", "ms, off", "Error, on", "Error, off", "Gain")
    settled = bench.table.listing("Scene", "Mean, still", "Mean, moving", "Flicker, levels of 255")
    for name, title in (GREY | {TEXTURED_SPONZA: "Textured Sponza"} | BUILT_IN).items():
        worth += [[title, f"`{stage}`", *at_equal_time(bench, name, stage)] for stage in STAGES]
        still, moving = small_walk(bench, name, "--still"), small_walk(bench, name)
        settled.append(
            [title, percent_off(still["mean"]), percent_off(moving["mean"]), figure(still["flicker"])]
        )
    lag = bench.figures("bench_lag")
    bench.table.notes += [
        f"Behind `cornell`'s occluder, pixels are {lag['trail']:.1f}% off; "
        f"with nothing moving, they are {lag['trail.held']:.1f}% off.",
        f"A lamp switched off has faded by 90% in {lag['fade']:.2f} s; the target is {FADE_SECONDS} s.",
    ]
