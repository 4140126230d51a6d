"""The BVH mode's report, and the sphereflake."""

import json
from pathlib import Path

from support import render, voxlume, write_input


def counts_of(*arguments):
    """Those in the statistics, which the message must tell too."""
    message = render(*arguments, "--mode", "bvh", "--stats", "stats.json").stderr
    counts = json.loads(Path("stats.json").read_text())["counts"]
    assert all(f"{name} {value}" in message for name, value in counts.items()), message
    return counts


def test_the_sphereflake_at_depth_6():
    report = voxlume("info", "sphereflake", "--set", "sphereflake.depth=6", "--json").stdout
    assert json.loads(report)["spheres"] == 597_871


def test_a_level_is_reported():
    counts = counts_of("sphereflake", "--set", "sphereflake.depth=2", "--bvh-level", "2")
    assert counts == {"level": 2, "boxes": 4, "nodes": 181, "leaves": 91}


def test_a_level_past_the_deepest_is_the_deepest():
    assert counts_of(write_input("two.vox"), "--bvh-level", "99")["level"] == 1


def test_the_heat_map_is_reported():
    counts = counts_of(write_input("two.vox"), "--set", "bvh.heat=true")
    assert counts["voxel_steps"] > 0
    assert counts["primitives_tested"] == 0


def test_bad_usage():
    render("sphereflake", "--mode", "bvh", "--bvh-level", "-1", status=2)
    render("sphereflake", "--set", "sphereflake.depth=8", status=2)
    assert "--mode bvh" in render("cornell", "--bvh-level", "2").stderr
