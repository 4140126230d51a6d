"""Checks that each folder includes only what its arrows reach, and that vector code stays in src/lanes."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ARROWS: dict[str, list[str]] = {
    "base": [],
    "params": ["base"],
    "scene": ["params"],
    "layout": [],
    "lanes": [],
    "kernel": ["lanes", "layout"],
    "device": ["base", "kernel"],
    "accel": ["base", "layout"],
    "render": ["scene", "accel", "device"],
    "io": ["scene"],
    "world": ["scene"],
    "api": ["render", "io", "world"],
    "samples": [],
    "apps": ["samples"],
    "include": [],
}
# These are compiled for every target, CUDA among them, and so can use no host header.
KERNEL_SIDE = {"layout", "lanes", "kernel"}
# The public headers that are more than values, and the layers that may include them.
RESTRICTED = {
    "voxlume/files.hpp": {"io", "api", "samples", "apps", "include"},
    "voxlume/voxlume.hpp": {"api", "samples", "apps"},
}

COMMENT = re.compile(r"//.*")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)')
VECTOR_CODE = re.compile(r"intrin\.h|arm_neon\.h|\bhwy(/|::)|\bHWY_|\b_mm\d*_|\b__m(\d+|mask)|__builtin_ia32")
THIRD_PARTY = re.compile(r"\b(fmt|tbb|oneapi|nlohmann|CLI|Imf|Imath|draco)\b|\bcuda[A-Z]|\bCU[a-z]")


def reach(layer: str) -> set[str]:
    return {layer}.union(*(reach(lower) for lower in ARROWS[layer]))


def may_include(layer: str, header: str, quoted: bool) -> bool:
    folder, slash, _ = header.partition("/")
    if ".." in header.split("/"):
        return False
    if folder == "voxlume":
        return layer not in KERNEL_SIDE and layer in RESTRICTED.get(header, {layer})
    if layer == "include":
        return not quoted and "." not in header and not slash
    if slash and (quoted or folder in ARROWS):
        return folder in reach(layer)
    return True


def faults_in(layer: str, text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        code = COMMENT.sub("", line)
        include = INCLUDE.match(code)
        if include and layer in ARROWS and not may_include(layer, include[2], include[1] == '"'):
            yield number, f"{layer} may not include {include[2]}"
        if layer != "lanes" and VECTOR_CODE.search(code):
            yield number, "intrinsics and Highway belong in src/lanes"
        if layer == "include" and THIRD_PARTY.search(code):
            yield number, "a public header may show no third-party type"


def faults(root: Path) -> Iterator[str]:
    for top in ("include", "src", "apps", "tests"):
        for path in sorted((root / top).rglob("*")):
            if path.suffix not in {".cpp", ".hpp", ".cu"}:
                continue
            name = path.relative_to(root)
            layer = name.parts[1] if top == "src" else top
            if top == "src" and layer not in ARROWS:
                yield f"{name}: its folder has no arrows in {Path(__file__).name}"
            for number, fault in faults_in(layer, path.read_text(encoding="utf-8")):
                yield f"{name}:{number}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1])) or None)
