#!/usr/bin/env python3
"""Runs Voxlume beside Embree, OSPRay, Mitsuba and Cycles, and prints the table of docs/performance.md."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import prepare
from context import Bench
from groups import GROUPS, SHADING_TARGETS
from table import Table

# Each ISA, and the flag by which a processor says that it runs it.
ISAS = {"avx512": "avx512vl", "avx2": "avx2"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    build = prepare.ROOT / "build"
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all if none")
    parser.add_argument("--isa", choices=ISAS, help="only this one; otherwise each that runs here")
    parser.add_argument("--peers", type=Path, default=build / "peers", help="prefix of the peers")
    parser.add_argument("--build", type=Path, default=build / "benchmarks", help="folder to build in")
    parser.add_argument(
        "--corpus", type=Path, default=os.environ.get("VOXLUME_CORPUS", "."), help="the models"
    )
    arguments = parser.parse_args()
    arguments.groups = list(dict.fromkeys(arguments.groups or GROUPS))
    for group in arguments.groups:
        if group not in GROUPS:
            parser.error(f"unknown group {group}; there are {', '.join(GROUPS)}")
        for file in GROUPS[group].files:
            if not (arguments.corpus / file).is_file():
                parser.error(f"{group} needs VOXLUME_CORPUS or --corpus to name a folder that holds {file}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    flags = Path("/proc/cpuinfo").read_text().split()
    isas = [isa for isa, flag in ISAS.items() if flag in flags and arguments.isa in (None, isa)]
    if not isas:
        sys.exit(f"This processor does not run {arguments.isa or 'avx2'}.")

    peers = arguments.peers.resolve()
    # First, as conda makes no prefix of a folder that has anything in it.
    if set(arguments.groups) - {"lamps", "materials", "start"}:
        prepare.install_libraries(peers)
    if set(arguments.groups) & set(SHADING_TARGETS):
        prepare.install_renderers(peers / "renderers")
    if "realtime" in arguments.groups:
        prepare.install_with_pip(peers / "flip", "flip-evaluator==1.7", "numpy")
    if "start" in arguments.groups:
        prepare.install_blender()
    prepare.build(arguments.build.resolve(), peers)

    bench = Bench(arguments.build.resolve() / "bin", arguments.corpus.resolve(), peers, Table(isas))
    for group in arguments.groups:
        GROUPS[group].run(bench)
    print(bench.table.markdown())


if __name__ == "__main__":
    try:
        main()
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(str(error))
