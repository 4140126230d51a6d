import json
from pathlib import Path

import pytest
from support import ROOT, files_here, ply, render, voxlume, write_input, write_scene


def info(name):
    report = json.loads(voxlume("info", name, "--json").stdout)
    return report["voxels"], report["triangles"], report["bounds"]


@pytest.mark.parametrize("name", ["a.vox", "a.glb", "a.stl", "cornell"])
def test_a_scene_file_gives_the_same_picture(name):
    voxlume("convert", write_input(name) if "." in name else name, "saved.json")
    render(name, "-o", "before.pfm")
    render("saved.json", "-o", "after.pfm")
    assert Path("before.pfm").read_bytes() == Path("after.pfm").read_bytes()


def test_voxels_stay_as_they_are_and_a_mesh_gets_a_resolution():
    voxlume("convert", write_input("a.vox"), "b.vox")
    assert info("b.vox") == info("a.vox")
    assert (
        "b.vox (10 voxels)" in voxlume("convert", write_input("a.obj"), "b.vox", "--resolution", "4").stderr
    )
    voxlume("convert", "a.obj", "b.json", "--resolution", "4", "--set", "film.width=77")
    assert info("b.json")[:2] == (10, 0)
    assert json.loads(Path("b.json").read_text())["film"] == {"width": 77}


def test_the_file_is_the_same_on_any_number_of_threads():
    for threads in "15":
        voxlume("convert", "cornell", f"{threads}.vox", "--resolution", "70", "--threads", threads)
    assert Path("1.vox").read_bytes() == Path("5.vox").read_bytes()


def test_shapes_that_leave_no_voxels_get_a_warning():
    write_scene("s.json", objects=[{"type": "voxels", "shapes": [{"type": "box", "size": [1, 0.001, 1]}]}])
    assert "thinner than a cell" in voxlume("convert", "s.json", "t.json").stderr


def test_an_input_is_never_replaced():
    before = Path(write_input("a.vox")).read_bytes()
    Path("link.vox").symlink_to("a.vox")
    write_scene("s.json", objects=[{"file": "a.vox"}])
    for source, output in [("a.vox", "./a.vox"), ("a.vox", "link.vox"), ("s.json", "a.vox")]:
        assert "would replace the input" in voxlume("convert", source, output, status=1).stderr
    assert Path("a.vox").read_bytes() == before


def test_a_failure_leaves_the_old_file():
    Path("old.vox").write_text("old")
    Path("cloud.ply").write_bytes(ply(faces=0))
    assert "cloud.ply: there is nothing" in voxlume("convert", "cloud.ply", "old.vox", status=1).stderr
    assert "cloud.ply: there is nothing" in voxlume("convert", "cloud.ply", "a.json", status=1).stderr
    assert ".vox or .json" in voxlume("convert", "cloud.ply", "a.png", status=2).stderr
    assert "--resolution" in voxlume("convert", "cloud.ply", "old.vox", "--resolution", "0", status=2).stderr
    voxlume("convert", "cloud.ply", status=2)
    assert (files_here(), Path("old.vox").read_text()) == (["cloud.ply", "old.vox"], "old")


def test_the_code_on_the_page_of_art_is_run_by_a_test():
    block = (ROOT / "docs/art.md").read_text().split("```cpp\n")[1].split("```")[0]
    assert "".join(block.split()) in "".join((ROOT / "tests/scene_file/art_test.cpp").read_text().split())
