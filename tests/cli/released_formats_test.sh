#!/usr/bin/env bash
# The program on the files that a release wrote. See tests/released/README.md.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

released=$(realpath "$(dirname "$0")/../released")

# still_writes NAME ARGUMENT...: the run gives each field of a released result. Those that tell how it ran keep
# only their type. New fields are allowed.
still_writes() {
  expect 0 run "${@:2}" --quiet --format json
  jq --raw-output --slurpfile new out '
    def varies: test("^(kernel|layout|threads|version|commit|command|cpu)$|_seconds$|^peak_");
    def changed($now):
      to_entries[] | .key as $key | .value as $value |
      if $now | has($key) | not then $key
      elif $key == "runs" then $value | to_entries[] | .key as $run | .value | changed($now.runs[$run])
      elif $key | varies then select(($value | type) != ($now[$key] | type)) | $key
      else select($value != $now[$key]) | $key
      end;
    changed($new[0])' "$released/results/$1.json" >changed
  [[ ! -s changed ]] || fail "these fields of $1.json changed: $(cat changed)"
}

test_results_keep_their_fields() {
  still_writes 3x3 3x3
  still_writes 4x4-depth-12 4x4 --max-depth 12
  still_writes theta --graph "$released/theta.txt"
  still_writes 2x3-blank-all 2x3 --blank all
}

test_results_are_read() {
  expect 0 compare "$released/results/3x3.json" "$published/3x3.csv"
  has out 'from 0 to 31'
  expect 0 compare "$released/results/4x4-depth-12.json" "$published/4x4.csv"
  has out 'from 0 to 12'
  expect 3 compare "$released/results/3x3.json" "$published/3x3-mtm.csv"
}

test_tables_solve_the_antipodes_of_results() {
  expect 0 solve --file "$released/results/3x3.json" --table "$released/tables/3x3.table" --format json
  [[ $(jq .distance out) == $'31\n31' ]] || fail "it printed $(cat out)"
  expect 0 solve --file "$released/results/theta.json" --graph "$released/results/theta.json" \
    --table "$released/tables/theta.table" --format json
  [[ $(jq .distance out | sort -u) == 50 ]] || fail "it printed $(cat out)"
}

test_work_folders_are_intact_and_have_a_status() {
  cp -r "$released"/slices-* .
  expect 0 verify slices-4x4
  has out '6 records'
  expect 0 verify slices-2x7
  expect 0 status slices-2x7 --format json
  holds '.board == "2x7" and .depth == 42 and .states == 242849001'
}

run_tests
