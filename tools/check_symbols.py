"""Checks that the kernels and passes of each CPU target define no shared symbol outside its namespace.

The linker keeps one copy of an inline function. Were it to keep a `std::min` built for AVX-512, the whole
program would need AVX-512.

Usage: check_symbols.py BUILD_FOLDER
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from build_outputs import outputs

TARGETS = ("avx512", "avx2", "sse4", "scalar")
# Data that the compiler adds for exception handling, the same for every target.
HARMLESS = {"DW.ref.__gxx_personality_v0"}


def shared_symbols(path: Path) -> list[str]:
    command = ["nm", "--defined-only", "--extern-only", "--format=just-symbols", str(path)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def is_inside(symbol: str, target: str) -> bool:
    # A mangled name starts with its own scope, where a demangled one may start with a return type. Before
    # it may come marks for a virtual table, type information, a guard or a function's local entity.
    return re.match(rf"_Z(T[VIS]|GV)?Z*N[rVKRO]*7voxlume{len(target)}{target}", symbol) is not None


def faults(build: Path) -> Iterator[str]:
    for target in TARGETS:
        folder = build / f"src/device/CMakeFiles/voxlume_kernels_{target}.dir"
        objects = sorted(folder.rglob("*.o"))
        if not objects:
            yield f"{folder}: no object files"
        objects += [path for passes in outputs(build, f"*_pass_{target}.dir") for path in passes.rglob("*.o")]
        for path in objects:
            for symbol in shared_symbols(path):
                if symbol not in HARMLESS and not is_inside(symbol, target):
                    yield f"{path}: {symbol} is outside voxlume::{target}"


if __name__ == "__main__":
    sys.exit(("\n".join(faults(Path(sys.argv[1]))) or None) if len(sys.argv) == 2 else __doc__)
