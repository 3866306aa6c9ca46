"""The part of results/README.md on sequences of the OEIS that count the first depths of a large puzzle.

For each, run the search with `--out results/FOLDER`. Then run it again with `--no-symmetry --format json`, and save
that as results/FOLDER/second-run.json.
"""

import json
import sys
from pathlib import Path
from typing import Any

PUBLISHED = Path(__file__).resolve().parent.parent / "tests/published"
SECOND_RUN_FILE = "second-run.json"

# By folder: the sequence, where the blank starts, and the file of its published terms.
SEQUENCES = {
    "6x6-stm": ("A090032", "a corner", "6x6-to-21.csv"),
    "3x3x3-stm-blank-1-1-1": ("A090573", "a corner", "3x3x3-blank-1-1-1-to-16.csv"),
    "3x3x3-stm-blank-2-2-2": ("A090574", "the centre", "3x3x3-blank-2-2-2-to-16.csv"),
    "3x3x3-stm-blank-1-2-2": ("A090575", "a face", "3x3x3-blank-1-2-2-to-16.csv"),
    "3x3x3-stm-blank-1-1-2": ("A090576", "an edge", "3x3x3-blank-1-1-2-to-16.csv"),
}

HEAD = """\
### First depths of larger puzzles

Hugo Pfoertner entered these sequences in the OEIS, and Michael S. Branicky extended them. Our counts equal all their
terms. The later terms are new as far as we found. Unless it is marked, each was computed twice by the
[plain engine](../docs/puzzles.md#how-the-plain-engine-works): with the puzzle's symmetries, and without.

| Sequence | Puzzle | Blank in | Published to depth | New terms | b-file |
|---|---|---|--:|---|---|"""


def read_run(path: Path) -> dict[str, Any]:
    run: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    return run


def depths_computed_twice(folder: Path, first: dict[str, Any]) -> int:
    if not (folder / SECOND_RUN_FILE).exists():
        return 0
    second = read_run(folder / SECOND_RUN_FILE)
    if ("--no-symmetry" in first["command"]) == ("--no-symmetry" in second["command"]):
        sys.exit(f"results: {folder.name}: just one of the two runs must have --no-symmetry")
    depths = list(zip(first["histogram_by_blank"], second["histogram_by_blank"]))
    if any(one != other for one, other in depths):
        sys.exit(f"results: {folder.name}: '{second['command']}' disagrees")
    return len(depths)


def sequence_line(folder: Path) -> str:
    """Exits unless the counts equal all published terms, and the second run."""
    sequence, start, table = SEQUENCES[folder.name]
    lines = (PUBLISHED / table).read_text(encoding="utf-8").splitlines()
    published = [int(line.split(",")[1]) for line in lines if line[0].isdigit()]
    result = read_run(folder / "result.json")
    if result["histogram"][: len(published)] != published:
        sys.exit(f"results: '{result['command']}' disagrees with {table}, or ends before it")
    twice = depths_computed_twice(folder, result)
    terms = [
        f"a({depth}) = {count:,}{'' if depth < twice else ' (computed once)'}"
        for depth, count in enumerate(result["histogram"])
        if depth >= len(published)
    ]
    return (
        f"| [{sequence}](https://oeis.org/{sequence}) | [{result['board']}]({folder.name}/) | {start} "
        f"| {len(published) - 1} | {'; '.join(terms) or 'none'} | [b-file]({folder.name}/b-file.txt) |"
    )


def sequence_sections(results: Path) -> list[str]:
    lines = [sequence_line(results / name) for name in SEQUENCES if (results / name / "result.json").exists()]
    return ["\n".join([HEAD, *lines])] if lines else []
