"""What every group of benchmarks is given."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from table import Table

SPONZA = "mesh/sponza/sponza.obj"


@dataclass
class Bench:
    programs: Path
    corpus: Path
    peers: Path
    table: Table

    def scene(self, name: str) -> str | Path:
        return self.corpus / name if "/" in name else name

    def figures(self, program: str, *arguments: str | Path) -> dict[str, float]:
        """Runs a program that prints a name and a number on each line, and shows its output."""
        print(program, *arguments, file=sys.stderr)
        # Open Image Denoise cleans the converged pictures by which real time is judged.
        variables = os.environ | {"VOXLUME_OIDN": str(self.peers)}
        lines = subprocess.check_output(
            [self.programs / program, *arguments], text=True, env=variables
        ).splitlines()
        print(*(f"  {line}" for line in lines), sep="\n", file=sys.stderr)
        return {name: float(value) for name, value, *_ in map(str.split, lines)}

    def check(self, what: str, percent: float, limit: float) -> None:
        if abs(percent) > limit:
            self.table.notes.append(f"**Not comparable:** {what} by {abs(percent):.2f}%.")
