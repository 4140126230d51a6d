import json
import os
from pathlib import Path

from support import ply, render, voxlume, write_input, write_scene


def info(name):
    return json.loads(voxlume("info", name, "--json").stdout)


def test_counts_and_bounds_with_instances_expanded():
    write_input("a.obj")
    write_scene("s.json", objects=[{"file": "a.obj"}, {"file": "a.obj", "translate": [0, 0, -3]}])
    report = info("s.json")
    assert (report["voxels"], report["triangles"]) == (0, 2)
    assert report["bounds"] == {"min": [0, 0, -3], "max": [1, 1, 0]}
    assert "voxels     2" in voxlume("info", write_input("a.vox")).stdout


def test_nothing_to_draw_is_said_plainly():
    Path("cloud.ply").write_bytes(ply(faces=0))
    report = info("cloud.ply")
    assert (report["triangles"], report["bounds"]) == (0, {"min": [0, 0, 0], "max": [0, 0, 0]})
    assert "cloud.ply: there is nothing to draw" in render("cloud.ply", status=1).stderr
    assert not Path("cloud.png").exists()


def test_any_file_name_gives_valid_json():
    name = write_input(os.fsdecode(b'{0} %s "\\\n\xc3\xa9\xff\xed\xa0\x80\xc3.vox'))
    assert info(name)["scene"] == '{0} %s "\\\n\xe9' + "\ufffd" * 5 + ".vox"
