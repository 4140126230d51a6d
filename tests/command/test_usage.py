import re

import pytest
from support import files_here, render, voxlume


def test_help_version_and_devices():
    assert "Examples:" in voxlume("--help").stdout
    assert "--turntable" in voxlume("render", "--help").stdout
    assert re.fullmatch(r"voxlume \d+\.\d+\.\d+\n", voxlume("--version").stdout)
    assert re.search(r"cpu +scalar", voxlume("devices").stdout)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "a command is needed"),
        ("rendr cornell", 'unknown command "rendr"; did you mean "render"?'),
        ("render", "needs a SCENE"),
        ("info", "needs a SCENE"),
        ("info cornell other", '"other"'),
        ("info cornell --jsno", 'did you mean "--json"?'),
        ("render cornell --sise 8x8", 'unknown option "--sise"; did you mean "--size"?'),
        ("render cornell --bounce=2", 'did you mean "--bounces"?'),
        ("render cornell --spp", "--spp"),
        ("render cornell --spp 0", "--spp: sampling.spp must be a whole number from 1"),
        ("render cornell --size 640", "WIDTHxHEIGHT"),
        ("render cornell --size 99999x1", "32768"),
        ("render cornell --fov nan", "camera.fov"),
        ("render cornell --fov 200", "only a fisheye"),
        ("render cornell --projection fisheye --fov 0.5", "from 1 to 359"),
        ("render cornell --fov 360 --projection fisheye", "from 1 to 359"),
        ("render cornell --fov 360", "under 180"),
        ("render cornell --time-of-day 17:75", "such as 17:30"),
        ("render cornell --time-of-day 25:00", "from 0 to 24"),
        ("render cornell --transparent -o a.jpg", "cannot be transparent"),
        ("render cornell --transparent -o a.pfm", "cannot be transparent"),
        ("render cornell --passes -o a.png", "they need .exr"),
        ("render cornell --eye 1,2", "three numbers"),
        ("render cornell --eye 1,2,3 --target 1,2,3", "must differ"),
        ("render cornell --env studio", "R,G,B or sky"),
        ("render cornell --tonemap acess", 'did you mean "aces"?'),
        ("render cornell --set sun.elevaton=3", 'did you mean "sun.elevation"?'),
        ("render cornell --set sun.elevation", "PATH=VALUE"),
        ("render cornell --frames 5:2", "A:B"),
        ("render cornell --frames 0:2147483647", "at most"),
        ("render cornell --frames 0:1 -o a.png", "written twice"),
        ("render cornell --eye-end 0,0,9", "need --frames"),
        ("render cornell --transparent -o a.mp4", "cannot be transparent"),
        ("render cornell --passes -o a.gif", "they need .exr"),
        ("render cornell cave -o a.gif", "written twice"),
        ("render cornell --turn modle", 'did you mean "model"?'),
        ("render cornell --sprites 0", "from 1 to 360"),
        ("render cornell --sprites 8 --turntable", "--sprites places the camera"),
        ("render cornell --sprites 8 -o a.gif", "a .png file"),
        ("render cornell --time-of-day-end noon", "--time-of-day-end"),
        ("render cornell --bvh-level -1", "--bvh-level"),
        ("render cornell --set world.seed=3", "for the built-in scene world"),
        ("render sphereflake --set sphereflake.depth=8", "from 0 to 7"),
        ("render world --set world.distanse=99", 'did you mean "world.distance"?'),
        ("render cornell --device gpu", 'did you mean "cpu"?'),
        ("render cornell --threads -1", "--threads"),
        ("render cornell -o a.tiff", "a.tiff"),
        ("render cornell -o a.png --stats ./a.png", "written twice"),
        ("render a/x.vox b/x.vox", "x.png would be written twice"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(line, message):
    result = voxlume(*line.split(), status=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert files_here() == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cornel", 'did you mean "cornell"?'),
        ("absent.vox", "absent.vox"),
        ("cornell --env absent.hdr", "absent.hdr: No such file"),
        ("cornell --tonemap absent.cube", "absent.cube: No such file"),
        ("cornell --variant red", "no variants"),
        ("cornell --time-of-day-end 9", "needs --time-of-day"),
        ("cornell --sprites 4 --projection fisheye", "orthographic"),
        ("world --set world.save=absent.world", "absent.world"),
        ("cornell --isa avx9", "avx9"),
        ("cornell --camera top", 'unknown camera "top"'),
        ("cornell -o absent/a.png", "there is no folder absent"),
        ("cornell --stats absent/a.json", "there is no folder absent"),
        ("cornell --stats .", "it is a folder"),
    ],
)
def test_what_is_not_there_exits_1_and_writes_nothing(line, message):
    assert message in render(*line.split(), status=1).stderr
    assert files_here() == []
