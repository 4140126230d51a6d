"""The layer and symbol checks must fail on the faults that they exist to find."""

import subprocess
import sys
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / "tools"


def complaints(tool, folder):
    result = subprocess.run([sys.executable, TOOLS / tool, folder], capture_output=True, text=True)
    assert result.returncode == (1 if result.stderr else 0)
    return result.stderr


@pytest.mark.parametrize(
    ("path", "line", "allowed"),
    [
        ("src/io/a.cpp", '#include "base/fail.hpp"', True),
        ("src/accel/a.cpp", "#include <voxlume/math.hpp>", True),
        ("src/lanes/a.hpp", "#include <hwy/highway.h>", True),
        ("src/scene/a.cpp", '#include "io/formats.hpp"', False),
        ("src/scene/a.cpp", '#include "../io/formats.hpp"', False),
        ("src/kernel/a.hpp", "#include <voxlume/math.hpp>", False),
        ("src/kernel/a.hpp", "auto x = _mm512_setzero_ps();", False),
        ("src/stray/a.cpp", "", False),
        ("apps/voxlume/a.cpp", "#include <base/fail.hpp>", False),
        ("include/voxlume/a.hpp", "#include <zlib.h>", False),
        ("include/voxlume/a.hpp", "namespace tbb { class task_arena; }", False),
    ],
)
def test_layers(tmp_path, path, line, allowed):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(line)
    assert (path not in complaints("check_layers.py", tmp_path)) == allowed


def test_symbols(tmp_path):
    def compile_for(target, extra="", library="src/device/CMakeFiles/voxlume_kernels"):
        folder = tmp_path / f"{library}_{target}.dir"
        folder.mkdir(parents=True, exist_ok=True)
        code = f"namespace voxlume::{target} {{ struct Float {{}}; int entry() {{ return 1; }} }} {extra}"
        subprocess.run(["c++", "-xc++", "-c", "-", "-o", folder / "a.o"], input=code, text=True, check=True)

    assert "no object files" in complaints("check_symbols.py", tmp_path)
    for target in ("avx512", "avx2", "sse4", "scalar"):
        compile_for(target)
    assert complaints("check_symbols.py", tmp_path) == ""
    compile_for("sse4", "int stray;", "examples/CMakeFiles/program_source_pass")
    assert "stray is outside voxlume::sse4" in complaints("check_symbols.py", tmp_path)
    (tmp_path / "examples/CMakeCache.txt").touch()
    assert complaints("check_symbols.py", tmp_path) == ""
    compile_for("avx2", "template <class T> T leak() { return {}; } template voxlume::avx2::Float leak();")
    assert "leak" in complaints("check_symbols.py", tmp_path)
