"""The options for cameras, environments and film."""

import json
import math
import struct
from pathlib import Path

import pytest
from support import (
    files_here,
    gltf,
    pfm_values,
    png_pixels,
    png_size,
    render,
    vox,
    voxlume,
    write_input,
    write_scene,
)


def picture(*arguments):
    render(*arguments, "-o", "picture.pfm")
    return pfm_values("picture.pfm")


def write_map(name, color):
    Path(name).write_bytes(b"PF\n4 2\n-1\n" + struct.pack("<3f", *color) * 8)
    return name


@pytest.mark.parametrize(
    ("line", "size"),
    [
        ("equirect", (2048, 1024)),
        ("cylindrical", (2048, 652)),
        ("fisheye", (1024, 1024)),
        ("rig --set camera.rig=walls", (2048, 512)),
        ("equirect --size 30x10", (30, 10)),
    ],
)
def test_a_projection_brings_its_own_size(line, size):
    write_scene("s.json")
    voxlume("render", "s.json", "--spp", "1", "--denoise", "off", "--projection", *line.split())
    assert png_size("s.png") == size


def test_a_fisheye_sees_180_degrees_unless_told_otherwise():
    fisheye = ("cornell", "--projection", "fisheye")
    assert picture(*fisheye) == picture(*fisheye, "--fov", "180")
    assert picture(*fisheye) != picture("--fov", "30", *fisheye)
    write_scene("s.json", objects=[{"type": "box"}], camera={"projection": "fisheye"})
    assert picture("s.json", "--fov", "250") != picture("s.json")


@pytest.mark.parametrize("projection", ["equirect", "rig"])
def test_a_projection_that_has_no_use_for_an_angle_ignores_it(projection):
    line = ("cornell", "--projection", projection)
    assert picture("--fov", "360", *line) == picture(*line)


@pytest.mark.parametrize("projection", ["equirect", "cylindrical", "fisheye", "rig"])
def test_a_wide_projection_stands_in_the_cornell_box_unless_it_is_placed(projection):
    def lit_share(*arguments):
        values = picture("cornell", "--projection", projection, "--spp", "16", "--denoise", "off", *arguments)
        return sum(value > 0 for value in values) / len(values)

    assert lit_share() > 0.5
    assert lit_share("--eye", "0,1,9") < 0.2


def test_a_narrow_picture_of_the_materials_is_as_wide_as_the_usual_one():
    def square(*arguments):
        return picture("material", "--size", "16x16", "--denoise", "off", *arguments)

    fov = 2 * math.degrees(math.atan(math.tan(math.radians(11.7 / 2)) * 16 / 9))
    assert square() == pytest.approx(square("--fov", str(fov)), abs=0.01)
    assert square() != square("--fov", "11.7")


def test_a_view_replaces_the_files_camera():
    write_scene("placed.json", objects=[{"type": "box"}], camera={"eye": [0, 0, 9]})
    write_scene("plain.json", objects=[{"type": "box"}], camera={"view": "isometric"})
    assert picture("placed.json", "--view", "isometric") == picture("plain.json")


def write_gltf_with_cameras():
    document = json.loads(gltf())
    document["cameras"] = [
        {"name": name, "type": "perspective", "perspective": {"yfov": math.pi / 2}} for name in "ab"
    ]
    document["nodes"] += [{"camera": i, "translation": [0.5, 0.5, 1 + i]} for i in range(2)]
    document["scenes"][0]["nodes"] += [1, 2]
    Path("a.gltf").write_text(json.dumps(document))
    return "a.gltf", ["a", "b"], ("--eye", "0.5,0.5,2", "--target", "0.5,0.5,0")


def write_vox_with_cameras():
    content = vox()[20:]
    for slot in range(2):
        words = ["_focus", "0 0 0", "_radius", str(3 + slot), "_fov", "90"]
        body = struct.pack("<2I", slot, 3) + b"".join(struct.pack("<I", len(w)) + w.encode() for w in words)
        content += b"rCAM" + struct.pack("<2I", len(body), 0) + body
    Path("a.vox").write_bytes(vox()[:16] + struct.pack("<I", len(content)) + content)
    return "a.vox", ["camera 0", "camera 1"], ("--eye", "0,0,4", "--target", "0,0,0")


@pytest.mark.parametrize("write", [write_gltf_with_cameras, write_vox_with_cameras])
def test_a_models_cameras_are_listed_and_chosen_by_name(write):
    name, cameras, second_view = write()
    assert json.loads(voxlume("info", name, "--json").stdout)["cameras"] == cameras
    assert picture(name) == picture(name, "--camera", cameras[0])
    assert picture(name, "--camera", cameras[1]) == picture(name, *second_view, "--fov", "90")


def test_variants_are_listed_and_chosen_by_name():
    document = json.loads(gltf())
    extension = "KHR_materials_variants"
    document["extensions"] = {extension: {"variants": [{"name": "lit"}]}}
    document["materials"] = [{"emissiveFactor": [0, 1, 0]}]
    mappings = [{"material": 0, "variants": [0]}]
    document["meshes"][0]["primitives"][0]["extensions"] = {extension: {"mappings": mappings}}
    Path("a.gltf").write_text(json.dumps(document))
    assert json.loads(voxlume("info", "a.gltf", "--json").stdout)["variants"] == ["lit"]
    assert max(picture("a.gltf", "--eye", "0,0,3", "--env", "0")) == 0
    assert max(picture("a.gltf", "--eye", "0,0,3", "--env", "0", "--variant", "lit")) > 0
    assert '"lit"' in render("a.gltf", "--variant", "lid", status=1).stderr


def test_a_time_of_day_may_be_read_off_a_clock():
    name = write_input("a.vox")
    assert picture(name, "--time-of-day", "17:30") == picture(name, "--set", "sun.hour=17.5")


def test_a_map_replaces_sun_and_sky_until_the_sky_is_asked_for():
    write_scene("s.json", environment={"radiance": 1}, sun={"irradiance": 5, "diameter": 90})
    everywhere = ("--projection", "equirect", "--denoise", "off")
    name = write_map("4k.map.pfm", (0.25, 0.5, 4))
    assert picture("s.json", *everywhere, "--env", name) == pytest.approx((0.25, 0.5, 4) * 16 * 12, rel=0.01)
    assert picture("s.json", *everywhere, "--env", name, "--env", "2") == pytest.approx((2,) * 3 * 16 * 12)
    write_scene("s.json")
    assert picture("s.json", "--env", name, "--env", "sky") == picture("s.json")


def test_a_cube_is_the_whole_tone_map_unless_another_is_set():
    write_scene("s.json", environment={"radiance": [1, 0, 0]}, sampling={"denoise": "off"})
    corners = [f"{i >> 2} {i & 1} {i >> 1 & 1}" for i in range(8)]
    Path("turn.cube").write_text("\n".join(["LUT_3D_SIZE 2", *corners]))
    render("s.json", "--tonemap", "turn.cube")
    assert png_pixels("s.png")[0] == (0, 255, 0)
    render("s.json", "--tonemap", "reinhard", "--tonemap", "turn.cube")
    assert png_pixels("s.png")[0] == (0, 188, 0)


@pytest.mark.parametrize("line", ["--env a.png -o a.png", "--tonemap a.cube --stats a.cube"])
def test_maps_and_cubes_are_never_replaced(line):
    write_input("a.png")
    write_input("a.cube")
    assert "would replace the input" in render("cornell", *line.split(), status=1).stderr
    assert files_here() == ["a.cube", "a.png"]


def test_a_damaged_map_is_named_once():
    Path("sky.hdr").write_bytes(Path(write_input("sky.hdr")).read_bytes()[:-1])
    assert render("cornell", write_input("a.vox"), "--env", "sky.hdr", status=1).stderr.count("sky.hdr") == 1
    assert files_here() == ["a.vox", "sky.hdr"]


def test_a_transparent_png_is_clear_around_the_model():
    write_scene("s.json", objects=[{"type": "sphere"}])
    render("s.json", "--transparent")
    pixels = png_pixels("s.png")
    assert (pixels[0][3], pixels[6 * 16 + 8][3]) == (0, 255)


def test_passes_go_to_an_exr():
    render("cornell", "--passes", "--transparent")
    data = Path("cornell.exr").read_bytes()
    for channel in ("A", "R", "Z", "id", "normal.X", "albedo.B"):
        assert channel.encode() + b"\0\2\0\0\0" in data


def test_what_a_scene_asks_and_the_format_cannot_hold_is_a_warning():
    write_scene("s.json", film={"transparent": True, "passes": True})
    assert render("s.json", "-o", "a.jpg").stderr.count("warning") == 2


def test_an_absent_denoiser_is_an_error_only_when_asked_for(monkeypatch):
    monkeypatch.setenv("VOXLUME_OIDN", "nowhere")
    message = render("cornell", "--denoise", "oidn", status=1).stderr
    assert "nowhere/lib/libOpenImageDenoise" in message
    assert "conda install" in message
    assert files_here() == []
    assert "Open Image Denoise is not available" in voxlume("devices").stdout
    assert render("cornell", "--frames", "0:1").stderr.count("Open Image Denoise is not available") == 1
    assert render("cornell", "--denoise", "off", "-q").stderr == ""


@pytest.mark.usefixtures("oidn")
@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("", True),
        ("--denoise off", False),
        ("--time-limit 9", False),
        ("--projection equirect", False),
        ("--projection equirect --time-limit 9 --denoise oidn", True),
    ],
)
def test_when_the_denoiser_runs(line, runs):
    render("cornell", *line.split(), "--stats", "stats.json")
    assert ("oidn" in json.loads(Path("stats.json").read_text())["passes"]) == runs
