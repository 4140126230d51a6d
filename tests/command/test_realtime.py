"""What the command adds to the modes. Their pictures are judged by the library's tests."""

import json
import math
from pathlib import Path

import pytest
from support import pfm_values, png_pixels, png_size, render, voxlume, write_input, write_scene


def realtime(*arguments):
    voxlume("render", "--mode", "realtime", "--size", "32x24", *arguments, "--stats", "stats.json")
    return json.loads(Path("stats.json").read_text())


def test_a_lone_picture_settles_and_a_run_takes_a_frame_each():
    def frames_drawn(*arguments):
        """Rays tell, as each frame traces about as many."""
        stats = realtime("cornell", "--still", "--render-scale", "1", *arguments)
        return stats["rays"] / len(stats["frame_ms"]) / one

    one = realtime("cornell", "--spp", "1")["rays"]
    assert frames_drawn() == pytest.approx(32, rel=0.5)
    assert frames_drawn("--spp", "6") == pytest.approx(6, rel=0.5)
    assert frames_drawn("--frames", "0:3") == pytest.approx(1, rel=0.5)
    assert frames_drawn("--time-limit", "10") == pytest.approx(1, rel=0.5)


@pytest.mark.parametrize("frames", ["0:0", "0:2"])
def test_shown_and_linear_pictures_hold_the_radiance(frames):
    write_scene("s.json", environment={"radiance": [0.216, 0, 1]})
    view = ("s.json", "--frames", frames, "--eye", "0,0,1", "--target", "0,0,0", "--tonemap", "none")
    realtime(*view, "-o", "#.png")
    realtime(*view, "-o", "#.pfm")
    last = frames[-1]
    assert pfm_values(f"{last}.pfm") == pytest.approx((0.216, 0, 1) * 32 * 24, abs=0.002)
    for pixel in set(png_pixels(f"{last}.png")):
        assert pixel == pytest.approx((128, 0, 255), abs=1)


def test_a_scene_has_nothing_of_the_one_before():
    realtime("material", "cornell", "--spp", "2", "-o", "{name}.pfm")
    realtime("cornell", "--spp", "2", "-o", "alone.pfm")
    assert pfm_values("cornell.pfm") == pfm_values("alone.pfm")


def test_a_smaller_scale_traces_less_for_the_same_size():
    native = realtime("cornell", "--spp", "2")["rays"]
    assert realtime("cornell", "--spp", "2", "--render-scale", "0.5")["rays"] < 0.7 * native
    assert png_size("cornell.png") == (32, 24)


def test_stats_time_each_stage_within_the_frames():
    stats = realtime("cornell", "--frames", "0:3", "--eye-end", "0.2,1,3")
    assert len(stats["frame_ms"]) == 4
    assert {"animation", "upload", "develop"} < set(stats["passes"])
    assert sum(stats["passes"].values()) <= sum(stats["frame_ms"]) + 0.1


@pytest.mark.parametrize(("mode", "frames"), [("texel", "64"), ("direct", "8")])
def test_a_lone_picture_gets_the_frames_that_settle_its_mode(mode, frames):
    def picture(*arguments):
        realtime(write_input("a.vox"), "--mode", mode, *arguments, "-o", "a.pfm")
        return pfm_values("a.pfm")

    assert picture() == picture("--spp", frames) != picture("--spp", "1")


def test_the_bvh_mode_reports_its_boxes():
    def counts(level):
        return realtime("sphereflake", "--set", "sphereflake.depth=2", *boxes, level)["counts"]

    boxes = ("--mode", "bvh", "--spp", "1", "--bvh-level")
    assert [counts(level)["boxes"] for level in "012"] == [1, 2, 4]
    assert "nodes" in voxlume("render", "cornell", "--size", "8x8", *boxes, "1").stderr
    assert "no effect without --mode bvh" in render("cornell", "--bvh-level", "1").stderr


def test_the_world_follows_the_eye_and_its_seed():
    def picture(*arguments):
        near = ("--set", "world.distance=32", "--mode", "direct", "--set", "fog.distance=auto")
        realtime("world", *near, "--fov", "10", "--env", "0,0,0", "--set", "direct.lighting=off", *arguments)
        return png_pixels("world.png")

    far = ("--eye", "5000,250,5000", "--target", "5000,0,5000")
    assert (0, 0, 0) not in picture(*far)
    assert picture(*far) != picture(*far, "--set", "world.seed=2")


@pytest.mark.parametrize(
    "camera",
    [("--eye", "0,290,0", "--target", "0,0,1"), ("--view", "isometric", "--set", "world.distance=32")],
)
def test_the_world_does_not_fade_away_from_a_distant_camera(camera):
    realtime("world", "--mode", "direct", "--env", "0,0,0", "--set", "direct.lighting=off", *camera)
    assert max(png_pixels("world.png")[12 * 32 + 16]) > 30


def test_a_turntable_in_the_world_looks_round_from_where_it_stands():
    view = ("world", "--set", "world.distance=32", "--mode", "direct", "--projection", "equirect")
    realtime(*view, "--spp", "8", "--turntable", "--frames", "0:1", "-o", "#.png")
    ahead, behind = ([pixel[1] for pixel in png_pixels(f"{frame}.png")] for frame in range(2))
    turned = [behind[i ^ 16] for i in range(32 * 24)]
    assert math.dist(ahead, turned) < 0.2 * math.dist(ahead, behind)


def test_a_real_time_movie_settles_again_only_when_its_light_moves():
    def frames_drawn(*motion):
        stats = realtime(write_input("a.vox"), *motion, "--frames", "0:2", "-o", "a.mp4")
        return stats["samples_per_pixel"]

    assert frames_drawn("--turntable") == [32, 1, 1]
    assert frames_drawn("--sun-sweep") == [32, 32, 32]
