"""Reads the folders of results/, and words its README.md."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from results_sequences import SEQUENCES, sequence_sections

Json = dict[str, Any]

CHECK_FILE = "check.json"
TOPOLOGIES = {"plane": "plane", "cylinder": "cylinder", "torus": "torus", "mobius": "Möbius", None: "graph"}
PLOTTED = {("3x4", "plane"), ("3x4", "torus"), ("2x7", "plane"), ("3x5", "plane"), ("4x4", "plane"), ("4x4", "torus")}

PAGE = """\
# God's numbers

The **radius** is the most moves that any solvable position needs to reach one goal. **God's number** is the radius with
the goal's blank in a corner. The **diameter** is the largest radius over all cells of the blank, and is left out unless
each was searched here. `stm` counts each tile moved; `mtm` counts a slide along a row or column once.

| Flat board | Positions | God's number, stm | Diameter, stm | God's number, mtm | Diameter, mtm |
|---|--:|--:|--:|--:|--:|
{summary}

The complete search of 4x4 ends with 17 positions at depth 80. [`solve`](../docs/solving.md#how-the-search-works), whose
search shares no code with it, also finds that each needs 80 moves. [Its solutions](4x4-stm/antipodes-solved.csv) came from
`tilecensus solve --file results/4x4-stm/antipodes.txt --format csv`.

The 4x4 torus, which is the four-dimensional cube, has [God's number 60](4x4-torus-stm/). Only one position needs so many
moves: the one with each tile, and the blank, on the corner of the cube opposite its own. `solve` [confirms its
distance](4x4-torus-stm/antipodes-solved.csv).

## Results for which we found no published table

Each is a complete histogram, and was [computed twice](#all-searches) unless it is marked. Unless tiles are alike, the goal
has them in order around the blank, whose row and column count from 1. Cells that a symmetry exchanges are listed once.

| Puzzle | Metric | Positions | Radius, with the goal's blank cell |
|---|---|--:|---|
{unpublished}

We looked in the sources below. A radius may be known without its table: Dan Hoey's note in OEIS A087725 gives those of
3x3 in `mtm`.

## References

To cite the program, see [CITATION.cff](../CITATION.cff). The counts that it was checked against were read in the OEIS
entries and the repositories. The papers are those that they credit.

- The OEIS Foundation, [The On-Line Encyclopedia of Integer Sequences](https://oeis.org). Hugo Pfoertner entered
  [A089474](https://oeis.org/A089474) and [A089483](https://oeis.org/A089483) (3x3 from the centre and an edge),
  [A090036](https://oeis.org/A090036) (2x5), [A090167](https://oeis.org/A090167) (2x6, completed by Herman Jamke) and
  [A090572](https://oeis.org/A090572) (the 2x2x2 puzzle, which is the 2x4 cylinder).
- Filip Karlemo and Patric Östergård's tables of 2x3, 2x4 and 3x4: OEIS [A090034](https://oeis.org/A090034),
  [A090035](https://oeis.org/A090035) and [A090166](https://oeis.org/A090166). [A087725](https://oeis.org/A087725) links
  to their paper.
- Alexander Reinefeld, "Complete Solution of the Eight-Puzzle and the Benefit of Node Ordering in IDA\\*", *Proceedings of
  the 13th International Joint Conference on Artificial Intelligence*, 1993, pages 248-253. 3x3: OEIS
  [A089473](https://oeis.org/A089473).
- Richard E. Korf and Peter Schultze, "Large-Scale Parallel Breadth-First Search", *Proceedings of AAAI*, 2005. 4x4: OEIS
  [A089484](https://oeis.org/A089484).
- Richard E. Korf, "Linear-Time Disk-Based Implicit Graph Search", *Journal of the ACM* 55(6), 2008. 2x7 and 3x5: OEIS
  [A346736](https://oeis.org/A346736) and [A346737](https://oeis.org/A346737), which Tomas Rokicki computed again and Ben
  Whitmore entered.
- Oleg Tarakanov, "Complete Search of Sliding Tile Puzzles on a Personal Computer", *Proceedings of the International
  Symposium on Combinatorial Search* 16(1), 2023, [doi:10.1609/socs.v16i1.27307](https://doi.org/10.1609/socs.v16i1.27307).
  It reports that the `stm` diameter of 4x4 is 80. His tables are in the logs and tests of
  [SlidingTilesSolver](https://github.com/lightln2/SlidingTilesSolver) and
  [PuzzleSearch](https://github.com/lightln2/PuzzleSearch).
- The CayleyPy authors, [CayleyPy](https://github.com/cayleypy/cayleypy): the growth under star transpositions, which is
  the puzzle on a complete graph.

## Lines and rings

Tiles cannot pass each other on a board of one row, so formulas give its results. [A test](../tests/cli/results_test.sh)
holds the program to them for every N up to 12.

| 1xN | Positions | Positions at depth d | Radius | Diameter |
|---|---|---|---|---|
| flat, `stm`, blank in column k | N | one for each of k − d and k + d that is a column | max(k − 1, N − k) | N − 1 |
| flat, `mtm`, N ≥ 2 | N | 1, then N − 1 | 1 | 1 |
| a ring (`--topology cylinder`), N ≥ 3 | N(N − 1) | 1 at depth 0 and at the radius, and 2 between | N(N − 1)/2 | N(N − 1)/2 |

## All searches

Each row is one search from the goal. The **antipodes** are the positions that need the most moves. A row either equals
a published table at every depth, or was computed twice, with the same antipodes and the same count for each depth and
blank cell.

A board's name leads to its folder: the histogram as CSV, as an OEIS b-file and as a plot, up to 1000 antipodes,
`result.json` with the command, commit and machine, and `check.json` with the check.

`scripts/results` writes the folders and this page. [components.csv](components.csv) counts each board's components.
CPU times are single runs on {cpus} machines. They differ in commit, kernel, compression and load, so they are no benchmark.
"""

SECTIONS = {
    "Flat boards": "A board and its transpose are the same puzzle.",
    "Wrapped boards": """\
A cylinder joins the left edge to the right, a Möbius strip does so with the rows reversed, and a torus also joins
the top to the bottom. Boards that repeat others are left out: a cylinder of up to 2 columns is flat; a torus with a
side of up to 2 is a cylinder or flat, and equals its transpose; a Möbius strip of one row is a ring, and one of 2n
rows and one column is the flat 2 by n board. Two repeats are kept: the 3x1 Möbius is a ring, and the 3x2 Möbius is the
same graph as the 2x3. Möbius strips of one column were searched up to 11 cells.

The five wrapped 3x5 and 5x3 boards have 1,307,674,368,000 positions each, and were searched with the goal's blank in
the last cell. All five fit a disk of 85 GB. The two Möbius strips filled it, and so were
[compressed harder](../docs/overnight.md), which took more time.

The second run of the 4x4 torus had other classes of tiles, another of the torus's three groups of 8 symmetries, and one
depth in each pass.""",
    "Graphs": "[θ0](theta0.txt) is a hexagon with two opposite corners joined through a seventh vertex.",
    "Alike tiles": """\
The *fringe* of the 15-puzzle is its last row and column, when the goal has the blank first: tiles 3, 7, 11, 12, 13, 14
and 15. Here the eight other tiles are [alike](../docs/puzzles.md#alike-tiles), and the blank must come home too.
The run used a work folder and two threads, on a machine that was shared with other work, so its wall time says little.""",
}

TABLE_HEAD = """\
| Board | Topology | Metric | Blank | States | Radius | Antipodes | Mean | CPU s | Plot | Check |
|---|---|---|---|--:|--:|--:|--:|--:|---|---|"""


def read_json(path: Path) -> Json:
    document: Json = json.loads(path.read_text(encoding="utf-8"))
    return document


def read_check(folder: Path) -> Json:
    return read_json(folder / CHECK_FILE) if (folder / CHECK_FILE).exists() else {}


def result_folders(results: Path) -> list[Path]:
    """Those that --out has finished, but for the sequences."""
    folders = [plot.parent for plot in results.glob("*/histogram.svg") if plot.parent.name not in SEQUENCES]
    return [
        folder
        for folder in sorted(folders)
        if (folder / "antipodes.txt").exists() or not read_json(folder / "result.json")["complete"]
    ]


@dataclass(frozen=True)
class Row:
    folder: str
    result: Json
    check: Json

    @property
    def cells(self) -> int:
        return len(self.result["histogram_by_blank"][0])

    @property
    def has_usual_goal(self) -> bool:
        return bool(self.result["goal"].split()[-1] == "0")

    @property
    def section(self) -> str:
        if self.result.get("alike"):
            return "Alike tiles"
        if self.result["board"] is None:
            return "Graphs"
        return "Flat boards" if self.result["topology"] == "plane" else "Wrapped boards"

    @property
    def puzzle(self) -> str:
        """The board and how it is joined, without the goal."""
        if self.result["board"] is None:
            return "θ0"
        topology = "" if self.result["topology"] == "plane" else f" {TOPOLOGIES[self.result['topology']]}"
        return f"{self.result['board']}{topology}{', alike tiles' if self.result.get('alike') else ''}"

    @property
    def is_unpublished(self) -> bool:
        """Whether we looked for a table, and found none."""
        return "published" in self.check and not self.check["published"]

    def radius_link(self) -> str:
        return f"[{self.result['radius']}]({self.folder}/)"

    def order(self) -> tuple[int, int, int, bool, bool, str]:
        rows = self.result["goal"].count("/") + 1
        topology = list(TOPOLOGIES).index(self.result["topology"])
        return self.cells, rows, topology, self.result["metric"] != "stm", not self.has_usual_goal, self.folder

    def how_checked(self) -> str:
        if published := self.check.get("published"):
            return f"matches {published['credit']}"
        second = self.check.get("second_run")
        if not second:
            text = "computed once"
        elif second["kernel"] == "plain":
            text = "recomputed by the plain engine"
        elif second["kernel"] == self.result["kernel"]:
            text = "recomputed with another layout"
        else:
            text = "recomputed with another layout and kernel"
        return text + ("; we found no published table" if self.is_unpublished else "")

    def line(self) -> str:
        result = self.result
        if result["complete"]:
            ending = [str(result["radius"]), f"{result['antipode_count']:,}", f"{result['mean_distance']:.2f}"]
        else:
            ending = [f"searched to depth {len(result['histogram']) - 1}", "", ""]
        fields = [
            f"[{result['board'] or 'θ0'}]({self.folder}/)",
            TOPOLOGIES[result["topology"]],
            result["metric"],
            result["blank"],
            f"{result['states']:,}",
            *ending,
            f"{result['cpu_seconds']:,.2f}",
            f"[plot]({self.folder}/histogram.svg)",
            self.how_checked(),
        ]
        return table_line(fields)

    def is_plotted(self) -> bool:
        puzzle = (self.result["board"], self.result["topology"])
        return puzzle in PLOTTED and self.result["metric"] == "stm" and self.has_usual_goal


def table_line(fields: list[str]) -> str:
    return f"| {' | '.join(fields)} |"


def distinct_cell_count(board: str) -> int:
    """The cells of a flat board, less those that its symmetries repeat."""
    rows, columns = map(int, board.split("x"))
    half_rows, half_columns = (rows + 1) // 2, (columns + 1) // 2
    return half_rows * (half_rows + 1) // 2 if rows == columns else half_rows * half_columns


def summary_lines(complete: list[Row]) -> Iterator[str]:
    flat = [row for row in complete if row.section == "Flat boards"]
    for board, group in groupby(flat, key=lambda row: row.puzzle):
        searches = list(group)
        fields = [board, f"{searches[0].result['states']:,}"]
        for metric in ("stm", "mtm"):
            rows = [row for row in searches if row.result["metric"] == metric]
            has_every_cell = len(rows) == distinct_cell_count(board)
            fields.append("".join(row.radius_link() for row in rows if row.has_usual_goal))
            fields.append(str(max(row.result["radius"] for row in rows)) if has_every_cell else "")
        yield table_line(fields)


def unpublished_lines(complete: list[Row]) -> Iterator[str]:
    rows = [row for row in complete if row.is_unpublished]
    rows.sort(key=lambda row: list(SECTIONS).index(row.section))
    for (puzzle, metric, states), group in groupby(
        rows, key=lambda row: (row.puzzle, row.result["metric"], row.result["states"])
    ):
        radii = [
            f"{row.radius_link()} at {row.result['blank']}{'' if 'second_run' in row.check else ' (computed once)'}"
            for row in group
        ]
        yield table_line([puzzle, metric, f"{states:,}", "; ".join(radii)])


def format_readme(results: Path) -> str:
    rows = [
        Row(folder.name, read_json(folder / "result.json"), read_check(folder))
        for folder in result_folders(results)
    ]
    rows.sort(key=Row.order)
    cpus = sorted({row.result["cpu"] or "an unknown CPU" for row in rows})
    complete = [row for row in rows if row.result["complete"]]
    summary, unpublished = "\n".join(summary_lines(complete)), "\n".join(unpublished_lines(complete))
    parts = [PAGE.format(summary=summary, unpublished=unpublished, cpus=", ".join(cpus)).rstrip()]
    for title, note in SECTIONS.items():
        if members := [row for row in rows if row.section == title]:
            parts += [f"### {title}", note, "\n".join([TABLE_HEAD, *(row.line() for row in members)])]
            parts += [
                f"![Positions at each distance: {row.folder}]({row.folder}/histogram.svg)"
                for row in members
                if row.is_plotted()
            ]
    return "\n\n".join(parts + sequence_sections(results)) + "\n"
