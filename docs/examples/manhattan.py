"""The error of Manhattan distance at each depth: manhattan.py ROWS COLUMNS DISTANCES.npy SAMPLE.csv"""

import sys
from math import factorial

import numpy as np

rows, columns = int(sys.argv[1]), int(sys.argv[2])
cells = np.arange(rows * columns)
distances = np.load(sys.argv[3], mmap_mode="r")
sample = np.loadtxt(sys.argv[4], dtype=int, delimiter=",", skiprows=1)
depths, tiles = sample[:, 0], sample[:, 1:]

# A position's rank is its index in the array. Each cell counts the later ones that hold a lower number.
ranks = sum((tiles[:, cell + 1 :] < tiles[:, [cell]]).sum(1) * factorial(cells[-1] - cell) for cell in cells)
assert (distances[ranks] == depths).all()

homes = tiles - 1  # in the usual goal
steps = abs(homes // columns - cells // columns) + abs(homes % columns - cells % columns)
errors = depths - (steps * (tiles > 0)).sum(1)
print("depth  mean error")
for depth in np.unique(depths):
    print(f"{depth:5}  {errors[depths == depth].mean():10.2f}")
