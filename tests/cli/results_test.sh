#!/usr/bin/env bash
# scripts/results, on the smallest boards, and the formulas of results/README.md.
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
  has results/README.md '| 2x2 | 12 | [6](2x2-stm/) | 6 | [6](2x2-mtm/) | 6 |'
  has results/README.md '| 2x2 | mtm | 12 | [6](2x2-mtm/) at 2,2 |'
  lacks results/README.md '| 2x2 | stm | 12 |'
  holds '.published.table == "2x2-stm-corner"' results/2x2-stm/check.json
  lacks results/2x2-stm/result.json "$PWD"

  rm -r results/2x2-mtm
  regenerate
  [[ $(cat out) == $'2x2-mtm\n2x2-mtm, again' ]] || fail "it ran $(cat out)"

  echo 7,1 >>reference/histograms/2x2-stm-corner.csv
  if regenerate; then
    fail 'a difference went unnoticed'
  fi
  has err disagrees
}

test_no_diameter_is_given_until_every_cell_is_searched() {
  "$program" run 2x3 --out results/2x3-stm --quiet >out
  mkdir -p reference/histograms
  regenerate
  has results/README.md '| 2x3 | 360 | [21](2x3-stm/) |  |  |  |'
  has results/README.md '[21](2x3-stm/) at 2,3 (computed once)'
}

test_new_terms_need_the_published_ones_and_a_second_run() {
  local folder=results/6x6-stm
  mkdir -p reference/histograms "$folder"
  # Made-up results: the published terms, and then a 7.
  grep '^[0-9]' "$published/6x6-to-21.csv" | cut -d , -f 2 |
    jq --slurp '. + [7] | {board: "6x6", command: "run", histogram: ., histogram_by_blank: map([.])}' >"$folder/result.json"
  regenerate
  has results/README.md '| 21 | a(22) = 7 (computed once) |'
  jq '.command = "run --no-symmetry"' "$folder/result.json" >"$folder/second-run.json"
  regenerate
  has results/README.md '| 21 | a(22) = 7 |'
  jq '.command = "run --no-symmetry" | .histogram_by_blank[22] = [8]' "$folder/result.json" >"$folder/second-run.json"
  if regenerate; then
    fail 'a difference went unnoticed'
  fi
}

test_lines_and_rings_follow_their_formulas() {
  local n
  for n in {1..12}; do
    expect 0 run "1x$n" --blank all --format json
    holds ".diameter == $n - 1 and (.runs | length) == $(((n + 1) / 2))"
    holds "all(.runs[]; (.blank[2:] | tonumber) as \$k |
      .histogram == ([range(1; $n + 1) - \$k | fabs] | group_by(.) | map(length)))"
    if ((n >= 2)); then
      expect 0 run "1x$n" --metric mtm --blank all --format json
      holds "all(.runs[]; .histogram == [1, $n - 1])"
    fi
    if ((n >= 3)); then
      expect 0 run "1x$n" --topology cylinder --format json
      holds ".histogram == [1, (range(1; $n * ($n - 1) / 2) | 2), 1]"
    fi
  done
}

run_tests
