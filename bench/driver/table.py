"""The results, as Markdown."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    """Its ratio is how many times better we are or, with `at_most`, how many times worse."""

    work: str
    unit: str
    peer: str
    target: float | None = None
    less_is_better: bool = False
    at_most: bool = False

    def ratio(self, ours: float, theirs: float) -> float:
        return theirs / ours if self.less_is_better and not self.at_most else ours / theirs

    def goal(self) -> str:
        return "" if self.target is None else f"{'at most ' * self.at_most}{self.target:g}x"

    def cells(self, ours: float, theirs: float) -> list[str]:
        ratio = self.ratio(ours, theirs)
        met = self.target is None or (ratio <= self.target if self.at_most else ratio >= self.target)
        return [figure(ours), figure(theirs), f"{ratio:.2f}x{'' if met else ' (missed)'}"]


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def markdown_table(heads: list[str], lines: list[list[str]], words: int) -> str:
    """The columns after the first `words` hold numbers."""
    rule = ["---"] * words + ["--:"] * (len(heads) - words)
    return "\n".join(f"| {' | '.join(line)} |" for line in [heads, rule, *lines]) if lines else ""


@dataclass
class Table:
    isas: list[str]
    rows: dict[Row, dict[str, tuple[float, float]]] = field(default_factory=dict)
    listings: list[tuple[list[str], list[list[str]]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, row: Row, isa: str, ours: float, theirs: float) -> None:
        self.rows.setdefault(row, {})[isa] = ours, theirs

    def listing(self, *heads: str) -> list[list[str]]:
        """Starts a further table, of figures that have no peer, and returns its lines to be filled."""
        self.listings.append(([*heads], []))
        return self.listings[-1][1]

    def markdown(self) -> str:
        heads = ["Work", "Unit", "Peer", "Target"]
        heads += [head for isa in self.isas for head in (f"Ours, {isa}", "Peer", "Ratio")]
        lines = []
        for row, results in self.rows.items():
            cells = [cell for isa in self.isas for cell in row.cells(*results[isa])]
            lines.append([row.work, row.unit, row.peer, row.goal(), *cells])
        tables = [
            markdown_table(heads, lines, 3),
            *(markdown_table(*listing, 1) for listing in self.listings),
        ]
        return "\n\n".join(filter(None, [*tables, "\n".join(f"- {note}" for note in self.notes)]))
