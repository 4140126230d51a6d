"""Turntables, the moving sun, movies and sprite sheets. ffmpeg decodes what the command wrote."""

import json
import math
import struct
import subprocess
from pathlib import Path

import pytest
from support import files_here, pfm_values, png_pixels, png_size, render, voxlume, write_input, write_scene

PLAIN = ("--filter", "box", "--tonemap", "none", "--denoise", "off")
FROM_ABOVE = ("--eye", "0,9,0", "--target", "0,0,0", "--up", "0,0,-1", "--projection", "orthographic")


def glowing(color, **members):
    return {"type": "box", "material": {"type": "emissive", "emission": color}, **members}


def decoded(path, width, height):
    """The RGBA pixels of each frame, as a player shows them."""
    command = ["ffmpeg", "-v", "error", "-i", path, "-vsync", "0", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
    pixels = list(struct.iter_unpack("4B", subprocess.check_output(command)))
    return [pixels[i : i + width * height] for i in range(0, len(pixels), width * height)]


def gif_structure(path):
    """Its global palette, whether it loops for ever, and each frame's time in hundredths of a second."""
    data = Path(path).read_bytes()
    assert data.startswith(b"GIF89a")

    def palette_bytes(flags):
        return (flags >> 7) * (6 << (flags & 7))

    at = 13 + palette_bytes(data[10])
    found = {"palette": set(struct.iter_unpack("3B", data[13:at])), "loops": False, "delays": []}
    while data[at] != 0x3B:
        if data.startswith(b"\x21\xf9", at):
            found["delays"] += struct.unpack_from("<H", data, at + 4)
        found["loops"] |= data.startswith(b"\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0", at)
        at += 2 if data[at] == 0x21 else 11 + palette_bytes(data[at + 9])
        while data[at]:
            at += data[at] + 1
        at += 1
    return found


def centroid(weights, width):
    """In pixels from the corner of the first."""
    total = sum(weights)
    x = sum(weight * (i % width + 0.5) for i, weight in enumerate(weights))
    y = sum(weight * (i // width + 0.5) for i, weight in enumerate(weights))
    return x / total, y / total


def bright_side(path, side):
    """The direction from a square picture's middle to its light: 0 is right, and 90 is up."""
    x, y = centroid(pfm_values(path)[1::3], side)
    # A .pfm starts with its bottom row.
    return math.degrees(math.atan2(y - side / 2, x - side / 2))


def assert_same_angles(angles, expected):
    errors = [math.remainder(a - b, 360) for a, b in zip(angles, expected, strict=True)]
    assert errors == pytest.approx([0] * len(errors), abs=8)


EAST_LIGHTS = {
    "sun": {"environment": {"radiance": 0}, "sun": {"azimuth": 90, "elevation": 20, "irradiance": 3}},
    "hour": {"environment": {"radiance": 0}, "sun": {"hour": 7, "latitude": 0, "day": 81, "irradiance": 3}},
    "beam": {
        "environment": {"radiance": 0},
        "lights": [{"type": "directional", "direction": [-1, -0.3, 0], "irradiance": 3}],
    },
    "map": {"environment": {"map": "east.pfm"}},
}


def ball_lit_from_the_east(light):
    row = [float(x in (5, 6)) for x in range(8) for _ in range(3)]
    Path("east.pfm").write_bytes(b"PF\n8 4\n-1\n" + struct.pack("<96f", *row * 4))
    write_scene("s.json", objects=[{"type": "sphere"}], film={"transparent": False}, **EAST_LIGHTS[light])
    return ("s.json", *PLAIN, "--size", "16x16", "--spp", "32", "--frames", "0:3", "-o", "#.pfm")


@pytest.mark.parametrize("light", EAST_LIGHTS)
def test_a_sweep_takes_the_light_once_round_clockwise(light):
    render(*ball_lit_from_the_east(light), *FROM_ABOVE, "--sun-sweep")
    assert_same_angles([bright_side(f"{frame}.pfm", 16) for frame in range(4)], [0, -90, 180, 90])


@pytest.mark.parametrize("light", EAST_LIGHTS)
@pytest.mark.parametrize(("turned", "angles"), [("camera", [0, -90, 180, 90]), ("model", [0] * 4)])
def test_the_light_stays_with_the_model_or_with_the_camera(light, turned, angles):
    above = ("--set", "camera.elevation=90", "--set", "camera.azimuth=0", "--projection", "orthographic")
    render(*ball_lit_from_the_east(light), *above, "--turntable", "--turn", turned)
    assert_same_angles([bright_side(f"{frame}.pfm", 16) for frame in range(4)], angles)


def test_a_turning_model_looks_like_a_turned_one():
    def scene(degrees):
        box = {"type": "box", "size": [1, 2, 3], "rotate": [0, degrees, 0]}
        write_scene("s.json", objects=[box], ground={"mode": "on"})
        return ("s.json", *PLAIN, "--eye", "3,4,7", "--target", "0,0,0", "--spp", "256")

    render(*scene(0), "--turn", "model", "--frames", "0:5", "-o", "#.pfm")
    render(*scene(-60), "-o", "turned.pfm")
    assert pfm_values("1.pfm") == pytest.approx(pfm_values("turned.pfm"), abs=0.08)
    assert pfm_values("0.pfm") != pytest.approx(pfm_values("turned.pfm"), abs=0.08)


@pytest.mark.parametrize(("end", "hours"), [("4", ["20", "0", "4"]), ("20", ["20", "4", "12"])])
def test_time_runs_forward_and_a_whole_day_loops(end, hours):
    scene = (write_input("a.vox"), "--eye", "3,3,6", "--target", "0,0,0", "--set", "sun.latitude=80")
    render(*scene, "--time-of-day", "20", "--time-of-day-end", end, "--frames", "0:2", "-o", "#.pfm")
    for frame, hour in enumerate(hours):
        render(*scene, "--time-of-day", hour, "--frames", str(frame), "-o", "alone.pfm")
        assert pfm_values(f"{frame}.pfm") == pfm_values("alone.pfm")


def test_a_turntable_is_numbered_pictures_unless_a_movie_is_named():
    render(write_input("a.vox"), "--turntable")
    assert files_here() == ["a.vox", *(f"a_{frame:04}.png" for frame in range(60))]


@pytest.mark.parametrize(("fps", "delay"), [((), 5), (("--fps", "4"), 25), (("--fps", "90"), 2)])
def test_a_gif_loops_at_its_rate(fps, delay):
    result = render(write_input("a.vox"), "--turntable", "--frames", "0:4", *fps, "-o", "a.GIF")
    gif = gif_structure("a.GIF")
    assert (gif["loops"], gif["delays"]) == (True, [delay] * 5)
    assert ("at most 50" in result.stderr) == (delay == 2)
    assert files_here() == ["a.GIF", "a.vox"]


def test_a_gif_of_many_shades_holds_still_pixels_still_and_black_opaque():
    side = 48
    ramps = [value for y in range(32) for x in range(64) for value in (x % 16 / 16, y / 32, x / 64)]
    Path("ramps.pfm").write_bytes(b"PF\n64 32\n-1\n" + struct.pack(f"<{len(ramps)}f", *ramps))
    write_scene("s.json", objects=[{"type": "box", "size": [1, 1, 2], "material": {"color": 0}}])
    turn = ("s.json", *PLAIN, "--env", "ramps.pfm", "--turn", "model", "--size", f"{side}x{side}")
    turn += ("--fov", "70", "--spp", "16", "--frames", "0:6")
    render(*turn, "-o", "#.png")
    render(*turn, "-o", "a.gif")
    pictures = [png_pixels(f"{frame}.png") for frame in range(7)]
    shown = decoded("a.gif", side, side)
    assert len(set(pictures[0])) > 256
    palette = {(*color, 255) for color in gif_structure("a.gif")["palette"]}
    assert {pixel for frame in shown for pixel in frame} <= palette
    assert [frame[side * side // 2 + side // 2] for frame in shown] == [(0, 0, 0, 255)] * 7
    border = [i for i in range(side * side) if not 1 < i % side < side - 2 or i < 2 * side]
    assert all(frame[i] == shown[0][i] for frame in shown for i in border)
    for picture, frame in zip(pictures, shown, strict=True):
        errors = [abs(a[c] - b[c]) for a, b in zip(picture, frame, strict=True) for c in range(3)]
        assert sum(errors) / len(errors) < 4


def test_a_shadow_leaves_no_trace_in_a_gif():
    """The sun is back in frame 12, after a shadow so soft that it fades by little more than noise."""
    write_scene("s.json", objects=[{"type": "sphere"}], ground={"mode": "on"}, sun={"diameter": 40})
    day = (
        "--time-of-day",
        "12",
        "--time-of-day-end",
        "11.99",
        "--set",
        "sun.latitude=90",
        "--frames",
        "0:12",
    )
    render("s.json", *FROM_ABOVE, "--fov", "60", "--spp", "16", *day, "-o", "a.gif")
    shown = decoded("a.gif", 16, 12)
    assert shown[12] == shown[0] != shown[6]


def test_a_transparent_gif_leaves_no_trail():
    write_scene("s.json", objects=[glowing(1, size=[1, 1, 3])])
    turn = ("s.json", *PLAIN, "--transparent", "--turntable", "--frames", "0:4", "--spp", "64")
    render(*turn, "-o", "#.png")
    render(*turn, "-o", "a.gif")
    for frame, shown in enumerate(decoded("a.gif", 16, 12)):
        pairs = [(a[3], b[3]) for a, b in zip(png_pixels(f"{frame}.png"), shown, strict=True)]
        assert {(a, b) for a, b in pairs if a in (0, 255)} == {(0, 0), (255, 255)}


def test_an_mp4_of_odd_size_is_playable_and_keeps_its_colours():
    write_scene("s.json", environment={"radiance": [0.216, 0.6, 0.05]})
    view = ("s.json", *PLAIN, "--eye", "0,0,1", "--target", "0,0,0", "--size", "53x31")
    render(*view, "--frames", "3:7", "--fps", "24", "-o", "a.mp4")
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", "a.mp4"]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    keys = ("codec_name", "pix_fmt", "width", "height", "r_frame_rate", "nb_frames")
    assert [stream[key] for key in keys] == ["h264", "yuv420p", 54, 32, "24/1", "5"]
    for pixel in {pixel for frame in decoded("a.mp4", 54, 32) for pixel in frame}:
        assert pixel == pytest.approx((128, 203, 63, 255), abs=3)


def test_a_movies_name_is_only_a_name():
    name = "-i pipe:$(touch b); `x` %d.gif"
    render("cornell", "--frames", "0:1", f"--output={name}")
    assert len(gif_structure(name)["delays"]) == 2
    assert files_here() == [name]


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_without_ffmpeg_nothing_is_rendered(name, monkeypatch):
    monkeypatch.setenv("PATH", str(Path.cwd()))
    message = render("cornell", "--spp", "16000000", "--turntable", "-o", name, status=1).stderr
    assert f"{name}: a movie needs the program ffmpeg" in message
    assert files_here() == []
    render("cornell")


def test_a_failing_ffmpeg_is_quoted_and_the_old_movie_stays(monkeypatch):
    """It passes the trial, and fails on the frames."""
    Path("ffmpeg").write_text("#!/bin/sh\necho half\n[ -e tried ] && echo No room >&2 && exit 1\n: >tried\n")
    Path("ffmpeg").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()))
    Path("a.mp4").write_text("earlier")
    assert "a.mp4: ffmpeg failed: No room" in render("cornell", "-o", "a.mp4", status=1).stderr
    assert Path("a.mp4").read_text() == "earlier"
    assert files_here() == ["a.mp4", "ffmpeg", "tried"]


def sprites(stem):
    """The index, and the pixels of each of its sprites."""
    index = json.loads(Path(f"{stem}.json").read_text())
    assert png_size(index["image"]) == (index["width"], index["height"])
    sheet = png_pixels(index["image"])
    return index, [
        [
            sheet[(sprite["y"] + y) * index["width"] + sprite["x"] + x]
            for y in range(sprite["height"])
            for x in range(sprite["width"])
        ]
        for sprite in index["sprites"]
    ]


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_sheets_index_tells_where_each_point_is_drawn(up):
    def place(x, y, z):
        return [x + 5, y + 6, z + 7] if up == "y" else [x + 5, -z, y]

    # The three stand in a box from (-3, 0, -3) to (3, 4, 3), so the pivot is at (0, 0, 0).
    balls = [(2.5, 0.5, 2.5), (-2.5, 0.5, -2.5), (0, 3.5, 1)]
    colors = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    objects = [
        glowing(color, type="sphere", radius=0.5, translate=place(*ball))
        for ball, color in zip(balls, colors, strict=True)
    ]
    write_scene("s.json", objects=objects, model_up=up)
    render("s.json", *PLAIN, "--sprites", "5", "--size", "40x33", "--spp", "32")
    index, cells = sprites("s_sprites")
    assert (index["version"], index["directions"], index["frames"], index["elevation"]) == (1, 5, 1, 30)
    assert [sprite["angle"] for sprite in index["sprites"]] == [0, 72, 144, 216, 288]
    pivot, scale = index["pivot"], index["pixels_per_unit"]
    assert (pivot["x"], pivot["y"] % 1) == (20, 0)
    for sprite, cell in zip(index["sprites"], cells, strict=True):
        assert not any(cell[y * 40 + x][3] for y in range(33) for x in range(40) if x % 39 * (y % 32) == 0)
        sine, cosine = math.sin(math.radians(sprite["angle"])), math.cos(math.radians(sprite["angle"]))
        for channel, (x, y, z) in enumerate(balls):
            right, rise = x * cosine - z * sine, y * math.sqrt(0.75) - (x * sine + z * cosine) / 2
            seen = centroid([pixel[channel] * pixel[3] for pixel in cell], 40)
            assert seen == pytest.approx((pivot["x"] + right * scale, pivot["y"] - rise * scale), abs=0.3)


def test_frames_are_rows_of_a_sheet():
    render("cornell", "--sprites", "2", "--frames", "4:6", "--fps", "2", "-o", 'a "b".png')
    index, _ = sprites('a "b"')
    places = [(sprite["frame"], sprite["direction"], sprite["x"], sprite["y"]) for sprite in index["sprites"]]
    assert places == [(4 + row, column, 16 * column, 12 * row) for row in range(3) for column in range(2)]
    assert (index["scene"], index["fps"]) == ("cornell", 2)


def test_a_sheets_index_never_replaces_the_scene():
    write_input("s.json")
    assert "would replace the input" in render("s.json", "--sprites", "4", "-o", "s.png", status=1).stderr
    assert files_here() == ["s.json"]


def test_a_sheets_index_replaces_only_an_index():
    before = Path(write_input("a.json")).read_text()
    sheet = (write_input("a.vox"), "--sprites", "2", "-o")
    assert "a.json, which is not an index" in render(*sheet, "a.png", status=1).stderr
    assert Path("a.json").read_text() == before
    render(*sheet, "b.png")
    render(*sheet, "b.png")


def test_a_sprites_shadow_fades_before_its_edge():
    write_scene("s.json", objects=[{"type": "box", "size": [1, 4, 1]}], sun={"elevation": 15, "azimuth": -90})
    render("s.json", "--sprites", "1", "--ground", "shadow", "--size", "48x48", "--spp", "8")
    _, (cell,) = sprites("s_sprites")
    darkest = [max(cell[y * 48 + x][3] for y in range(48)) for x in range(48)]
    assert darkest[47] == 0 < darkest[45] < darkest[43] < darkest[40]


def test_what_is_too_large_is_refused_before_it_is_rendered():
    assert "16384" in voxlume("render", "cornell", "--sprites", "200", status=1).stderr
    assert "8192" in voxlume("render", "cornell", "--size", "9000x9000", "-o", "a.gif", status=1).stderr
    assert files_here() == []
