import json
import os
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, SMALL, files_here, pfm_values, png_size, render, vox, write_input, write_scene


def picture(*arguments):
    render(*arguments, "-o", "picture.pfm")
    return pfm_values("picture.pfm")


def test_the_default_output_is_named_after_the_scene():
    result = render(write_input("models/{name} #%s.vox"))
    assert png_size("{name} #%s.png") == (16, 12)
    assert result.stdout == ""
    assert result.stderr.startswith("wrote {name} #%s.png")
    assert result.stderr.count("\n") == 1
    assert render("cornell", "--quiet").stderr == ""


@pytest.mark.parametrize(("name", "magic"), [("a.JPG", b"\xff\xd8"), ("a.exr", b"v/1\x01"), ("a.pfm", b"PF")])
def test_the_extension_chooses_the_format(name, magic):
    render("cornell", "-o", name)
    assert Path(name).read_bytes().startswith(magic)
    assert files_here() == [name]


def test_patterns_take_names_and_frames():
    render("cornell", write_input("a.vox"), "--frames", "9:10", "-o", "{name}-###-#.png")
    render("cornell", "--frames", "0:1")
    assert files_here() == [
        *("a-009-9.png", "a-010-10.png", "a.vox", "cornell-009-9.png", "cornell-010-10.png"),
        *("cornell_0000.png", "cornell_0001.png"),
    ]


def test_the_command_line_overrides_the_file_and_the_last_option_wins():
    write_scene("s.json", environment={"radiance": 1}, sun={"irradiance": 5, "diameter": 90})
    values = picture("s.json", "--set", "environment.radiance=2", "--env", "0.25,0.5,4")
    assert values == pytest.approx((0.25, 0.5, 4) * 16 * 12)


def test_camera_options_choose_and_change_a_files_cameras():
    cameras = {name: {"eye": [x, 1, 5], "target": [0, 0, 0]} for name, x in (("left", -2), ("right", 2))}
    write_scene("s.json", objects=[{"type": "box"}], cameras=cameras)
    assert picture("s.json", "--fov", "50") == picture("s.json", "--eye", "-2,1,5", "--fov", "50")
    assert picture("s.json", "--camera", "right") == picture("s.json", "--eye", "2,1,5")


def test_a_moving_camera_arrives_in_the_last_frame():
    ends = ("--eye-end", "-0.5,1,3", "--target-end", "0,0.5,0")
    render("cornell", *ends, "--frames", "3:5", "-o", "#.pfm")
    assert pfm_values("3.pfm") == picture("cornell", "--frames", "3")
    assert pfm_values("5.pfm") == picture("cornell", "--frames", "5", "--eye", ends[1], "--target", ends[3])


def test_a_frame_shows_the_scene_at_its_time():
    late, still = (
        picture("cornell", "--frames", "4", "--fps", "2"),
        picture("cornell", "--frames", "4", "--still"),
    )
    assert late != still
    assert picture("cornell", "--frames", "4", "--fps", "4") not in (late, still)
    assert picture("cornell", "--frames", "4", "--fps", "2", "--still") == still
    assert picture("cornell") == picture("cornell", "--still")
    render("cornell", "--frames", "2:4", "--fps", "2", "-o", "#.pfm")
    assert pfm_values("4.pfm") == late


def test_the_rows_of_material_move_only_when_asked():
    late = ("material", "--frames", "30")
    assert picture(*late) == picture(*late, "--still") != picture(*late, "--set", "animation.play=on")
    assert "auto" in render("material", "--set", "animation.play=fast", status=2).stderr


def test_quick_frames_share_a_line():
    lines = render("cornell", "--frames", "0:99", "-o", "##.png").stderr.splitlines()
    assert len(files_here()) == 100
    assert len(lines) < 50
    assert lines[0].startswith("wrote 00.png")
    assert "99.png (16x12" in lines[-1]


def test_a_turntable_goes_round_once():
    lamp = {"type": "emissive", "emission": [1, 0, 0]}
    wall = {"type": "box", "size": [9, 9, 0.1], "translate": [0, 0, -1], "material": {"color": 0}}
    write_scene("s.json", objects=[{"type": "sphere", "radius": 0.5, "material": lamp}, wall])
    view = ("--eye", "0,0,5", "--target", "0,0,0", "--env", "0,0,0")
    render("s.json", *view, "--turntable", "--frames", "0:3", "-o", "#.pfm")
    assert [max(pfm_values(f"{frame}.pfm")) > 0 for frame in range(4)] == [True, True, False, True]


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_turntable_keeps_the_model_upright(up):
    write_scene(
        "s.json",
        objects=[{"type": "sphere"}],
        model_up=up,
        environment={"radiance": 1},
        ground={"mode": "on"},
    )
    still = sum(picture("s.json", "--spp", "64"))
    render("s.json", "--spp", "64", "--turntable", "--frames", "0:6", "-o", "#.pfm")
    assert [sum(pfm_values(f"{frame}.pfm")) for frame in range(7)] == pytest.approx([still] * 7, rel=0.05)


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_a_turntable_keeps_a_long_model_in_view(projection):
    write_scene("s.json", objects=[{"type": "box", "size": [1, 1, 9], "material": {"type": "emissive"}}])
    side = 48
    view = ("--size", f"{side}x{side}", "--filter", "box", "--env", "0,0,0", "--projection", projection)
    render("s.json", *view, "--turntable", "--frames", "0:15", "-o", "#.pfm")
    for frame in range(16):
        lit = [divmod(i, side) for i, red in enumerate(pfm_values(f"{frame}.pfm")[::3]) if red > 0]
        assert lit
        assert all(0 < row < side - 1 and 0 < column < side - 1 for row, column in lit)


def test_a_limit_on_file_sizes_leaves_nothing_behind():
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", COMMAND, "render", "cornell", *SMALL]
    result = subprocess.run([*limited, "-o", "a.pfm"], capture_output=True, text=True, timeout=300)
    assert result.returncode == 1
    assert "a.pfm" in result.stderr
    assert files_here() == []


def test_a_bad_scene_harms_no_file_and_the_rest_go_on():
    Path("bad.vox").write_bytes(vox()[:-3])
    Path("bad.png").write_text("earlier")
    assert "bad.vox" in render("bad.vox", "cornell", status=1).stderr
    assert Path("bad.png").read_text() == "earlier"
    assert files_here() == ["bad.png", "bad.vox", "cornell.png"]


@pytest.mark.parametrize(
    "line",
    [
        "cornell.json",
        "cornell.json -o hard.png",
        "cornell.json -o soft.png",
        "cornell.json -o a.png --stats cornell.json",
        "cornell.json -o a.png --stats cornell.png",
        "cornell other.json",
        "other.json cornell",
    ],
)
def test_output_never_replaces_an_input(line):
    for name in ("cornell.json", "other.json"):
        write_scene(name, objects=[{"type": "box", "material": {"color_texture": "cornell.png"}}])
    os.link(write_input("cornell.png"), "hard.png")
    Path("soft.png").symlink_to("cornell.png")
    before = {name: Path(name).read_bytes() for name in files_here()}
    assert "would replace the input" in render(*line.split(), status=1).stderr
    assert {name: Path(name).read_bytes() for name in files_here()} == before


def test_a_missing_texture_gives_one_warning_and_pictures():
    write_scene("s.json", objects=[{"type": "box", "material": {"color_texture": "absent.png"}}] * 2)
    assert render("s.json", "--frames", "0:1").stderr.count("absent.png") == 1
    assert png_size("s_0001.png") == (16, 12)


def test_stats():
    render("cornell", "--frames", "0:2", "--isa", "scalar", "--threads", "5", "--stats", "stats.json")
    stats = json.loads(Path("stats.json").read_text())
    assert (stats["device"], stats["isa"]) == ("cpu", "scalar")
    assert stats["samples_per_pixel"] == [1, 1, 1]
    assert len(stats["frame_ms"]) == 3
    assert min(stats["load_ms"], *stats["frame_ms"]) > 0
    assert stats["rays"] >= 3 * 16 * 12
    assert 0 < sum(stats["passes"].values()) <= sum(stats["frame_ms"]) + 0.1
