"""Checks, in ptxas's report, that the CUDA traversal kernels and passes spill no registers.

Usage: check_spills.py BUILD_FOLDER
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from build_outputs import outputs

KERNELS = ("closest_in_voxels", "closest_in_bvh", "any_in_voxels", "any_in_bvh")
ENTRY = re.compile(r"Compiling entry function '(\w+)' for '(\w+)'")
SPILLS = re.compile(r"(\d+) bytes spill (?:stores|loads)")


def faults(report: str, required: tuple[str, ...]) -> Iterator[str]:
    parts = ENTRY.split(report)[1:]
    entries = {(parts[i], parts[i + 1]): parts[i + 2] for i in range(0, len(parts), 3)}
    passes = sorted({kernel for kernel, _ in entries if kernel.startswith("pass_")})
    for architecture in sorted({architecture for _, architecture in entries}) or ["any architecture"]:
        for kernel in (*required, *passes):
            spills = [int(size) for size in SPILLS.findall(entries.get((kernel, architecture), ""))]
            if not spills:
                yield f"{kernel} is not in the report for {architecture}"
            elif any(spills):
                yield f"{kernel} spills {max(spills)} bytes on {architecture}"


def main(build: Path) -> str | None:
    device = build / "src/device"
    if not device.is_dir():
        return f"{device}: no such folder"
    if not (device / "kernels.fatbin").exists():
        print("skipped: this build was made without nvcc")
        return None
    found = list(faults((device / "kernels.fatbin.log").read_text(encoding="utf-8"), KERNELS))
    for log in outputs(build, "*_passes/*.fatbin.log"):
        report = log.read_text(encoding="utf-8")
        found += faults(report, ()) if ENTRY.search(report) else [f"{log} reports no pass"]
    return "\n".join(found) or None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
