#!/usr/bin/env bash
# scripts/results, on the smallest boards.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

command -v python3 >/dev/null || exit 77
script=$(realpath "$(dirname "$0")/../../scripts/results")

regenerate() {
  "$script" --program "$program" --out results --cells 4 --reference reference >out 2>err
}

test_rows_are_checked_kept_and_listed() {
  mkdir -p reference/histograms
  # The 12 solvable positions of 2x2 form one cycle.
  printf '%s\n' depth,states 0,1 1,2 2,2 3,2 4,2 5,2 6,1 >reference/histograms/2x2-stm-corner.csv
  regenerate
  has results/README.md '| [2x2](2x2-stm/) | plane | stm | 2,2 | 12 | 6 | 1 | 3.00 |'
  has results/README.md 'recomputed by the plain engine; we found no published table'
  holds '.published.table == "2x2-stm-corner"' results/2x2-stm/check.json
  lacks results/2x2-stm/result.json "$PWD"

  rm -r results/1x3-stm
  regenerate
  [[ $(cat out) == $'1x3-stm\n1x3-stm, again' ]] || fail "it ran $(cat out)"

  echo 7,1 >>reference/histograms/2x2-stm-corner.csv
  if regenerate; then
    fail 'a difference went unnoticed'
  fi
  has err disagrees
}

run_tests
