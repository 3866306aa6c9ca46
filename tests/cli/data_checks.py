"""Holds an array or a sample against a textbook search of the puzzle in a JSON result."""

import json
import math
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

Json = dict[str, Any]
Position = tuple[int, ...]


def moves_from(blank: int, result: Json) -> Iterator[list[int]]:
    """Each is the cells that the blank passes."""
    if "graph" in result:
        yield from ([sum(edge) - blank - 2] for edge in result["graph"] if blank + 1 in edge)
        return
    rows, columns = map(int, result["board"].split("x"))
    for down, right in (0, 1), (0, -1), (1, 0), (-1, 0):
        row, column = divmod(blank, columns)
        path: list[int] = []
        while not path or result["metric"] == "mtm":
            row, column = row + down, column + right
            if result["topology"] != "plane" and not 0 <= column < columns:
                row, column = rows - 1 - row if result["topology"] == "mobius" else row, column % columns
            if not (0 <= row < rows and 0 <= column < columns):
                break
            path = path + [row * columns + column]
            yield path


def search(goal: Position, result: Json) -> dict[Position, int]:
    moves = [list(moves_from(blank, result)) for blank in range(len(goal))]
    distances, queue = {goal: 0}, [goal]
    for position in queue:
        for path in moves[position.index(0)]:
            tiles = list(position)
            for cell in path:
                tiles[tiles.index(0)], tiles[cell] = tiles[cell], 0
            if tuple(tiles) not in distances:
                distances[tuple(tiles)] = distances[position] + 1
                queue.append(tuple(tiles))
    return distances


def arrangements(tiles: Position) -> list[Position]:
    found: set[Position] = {()}
    for count, tile in enumerate(tiles):
        found = {(*start[:cell], tile, *start[cell:]) for start in found for cell in range(count + 1)}
    return sorted(found)


def main(kind: str, result_file: str, data_file: str, entry_type: str = "") -> None:
    with open(result_file) as file:
        result = json.load(file)
    goal = tuple(map(int, result["goal"].replace("/", " ").split()))
    distances = search(goal, result)
    if kind == "array":
        array = np.load(data_file)
        assert array.dtype == entry_type
        unreachable = np.iinfo(array.dtype).max
        in_order = arrangements(goal)
        assert array.tolist() == [distances.get(position, unreachable) for position in in_order]
    else:
        counts = Counter(map(tuple, np.loadtxt(data_file, int, delimiter=",", skiprows=1).tolist()))
        assert counts.keys() == distances.keys()
        expected, degrees = sum(counts.values()) / len(counts), len(counts) - 1
        chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
        assert abs(chi_squared - degrees) < 4 * math.sqrt(2 * degrees), chi_squared


main(*sys.argv[1:])
