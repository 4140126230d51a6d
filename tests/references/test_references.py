"""Our pictures of scenes.py against Mitsuba's, which make_references.py keeps in references.txt.

Mitsuba has no equal of these, so they are not here:
- materials: a gloss or coat over a base that is not black, sheen, rough diffuse, iridescence, Burley's
  subsurface, dispersion, rough thin glass, overlapping solids, multiple scattering among facets, and unlit;
- textures: mip levels, compression and alpha cut-offs;
- lights: the sun and sky, a spot's soft edge, and lamps that shine from both sides;
- cameras: the equirect, cylindrical, fisheye and rig projections;
- voxels, the endless ground and the shadow catcher.
"""

import json
import math
import os
from statistics import fmean

import pytest
from scenes import BLOCKS, SCENES, SIDE, block_means, read_references, write_pictures
from support import pfm_values, voxlume

SANITIZED = os.environ.get("VOXLUME_SANITIZED") == "1"
SPP = 8 if SANITIZED else 256
TOLERANCE = 0.01
DEVIATIONS = 4


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("scenes")
    write_pictures(path)
    return path


def picture(file, seed):
    output = file.with_suffix(f".{seed}.pfm")
    voxlume(
        "render",
        file,
        "--spp",
        str(SPP),
        "--seed",
        str(seed),
        "--device",
        "cpu",
        "--threads",
        "1",
        "-o",
        output,
    )
    values, row = pfm_values(output), 3 * SIDE
    return [value for y in reversed(range(SIDE)) for value in values[y * row : (y + 1) * row]]


def measure(folder, name):
    """The mean of each block, and the variance of that mean, from two independent pictures."""
    file = folder / f"{name}.json"
    file.write_text(json.dumps(SCENES[name]))
    pairs = list(zip(picture(file, 1), picture(file, 2), strict=True))
    pixels = (SIDE // BLOCKS) ** 2
    return block_means((a + b) / 2 for a, b in pairs), block_means(
        (a - b) ** 2 / 4 / pixels for a, b in pairs
    )


def differences(means, variances, expected):
    """A line for each colour of the whole picture, and of each block, that is too far from `expected`."""
    checks = []
    for channel, color in enumerate(("red", "green", "blue")):
        ours, noise, theirs = means[channel::3], variances[channel::3], expected[channel::3]
        if SANITIZED:  # So few samples can judge only the whole picture, and roughly.
            checks.append((color, fmean(ours), fmean(theirs), fmean(noise)))
            continue
        checks.append((color, fmean(ours), fmean(theirs), 0))
        for i, block in enumerate(zip(ours, theirs, noise, strict=True)):
            checks.append((f"{color} of block {i}", *block))
    # A nearly black block may owe its light to paths too rare to show in its variance.
    floor = fmean(expected) / 10
    return [
        f"{where}: {ours:.4g}, not {theirs:.4g}"
        for where, ours, theirs, variance in checks
        if not abs(ours - theirs) <= TOLERANCE * max(theirs, floor) + DEVIATIONS * math.sqrt(variance)
    ]


@pytest.mark.parametrize("name", SCENES)
def test_matches_mitsuba(folder, name):
    assert differences(*measure(folder, name), read_references()[name]) == []


@pytest.mark.skipif(SANITIZED, reason="too few samples")
def test_a_gain_of_two_percent_would_show(folder):
    brighter = [1.02 * value for value in read_references()["directional_light"]]
    assert differences(*measure(folder, "directional_light"), brighter) != []
