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

test_stopped_runs_resume() {
  cp -r "$released"/0.2/{voted-3x4,alike-2x3} .
  (($(logged voted-3x4/run.log voted_stored) > 0))
  expect 0 verify voted-3x4
  expect 0 run --work-dir voted-3x4 --max-depth 26 --quiet --format json
  matches_fresh_run 3x4 --max-depth 26
  [[ $(grep -cE '^ +22 ' voted-3x4/run.log) == 1 ]] || fail "it started again"
  expect 0 run --work-dir alike-2x3 --quiet --format json
  matches_fresh_run 2x3 --alike --goal '1 1 2/2 3 0'
}

test_a_long_pass_and_a_group_of_symmetries_are_read() {
  cp -r "$released/0.3/long-pass-3x3" .
  expect 0 status long-pass-3x3 --format json
  holds '.depth == 9 and .last_depth == 13'
  expect 0 verify long-pass-3x3
  expect 0 run --work-dir long-pass-3x3 --disk-limit none --quiet --format json
  matches_fresh_run 3x3 --blank 2,2
  solves_as_a_search "$released/0.3/group-3x3.table" 12 3x3 --blank 2,2
}

test_brief_slices_are_read() {
  cp -r "$released/0.3/brief-3x4" .
  (($(logged brief-3x4/run.log brief_stored) > 0))
  expect 0 run --work-dir brief-3x4 --max-depth 24 --disk-limit none --quiet --format json
  matches_fresh_run 3x4 --max-depth 24
}

test_finished_runs_give_their_answers_again() {
  cp -r "$released"/0.2/{finished-2x3,out-2x3,flood-2x4,listing-2x4} .
  expect 0 run --work-dir finished-2x3 --quiet --format json
  matches_fresh_run 2x3
  expect 0 compare out-2x3 "$published/2x3.csv"
  has out 'from 0 to 21'
  expect 0 components 2x4 --method flood --work-dir flood-2x4 --quiet --format json
  holds '.components == 2'
  expect 0 positions 2x4 --depth 30 --work-dir listing-2x4 --quiet
  diff <(sort out) <("$program" positions 2x4 --depth 30 --quiet | sort)
}

# solves_as_a_search TABLE DEPTH PUZZLE...: the table gives every position of that depth its distance.
solves_as_a_search() {
  "$program" positions "${@:3}" --depth "$2" --quiet >layer
  expect 0 solve --file layer --table "$1" --format json
  [[ $(jq .distance out | sort -u) == "$2" ]] || fail "it printed $(head out)"
}

test_a_table_of_alike_tiles_solves() {
  local depth
  for depth in 1 20 33; do
    solves_as_a_search "$released/tables/2x4-alike.table" "$depth" 2x4 --alike --goal '1 1 2 2/3 4 5 0'
  done
}

test_table_drafts_are_finished() {
  local release depth
  for release in 0.1 0.2; do
    cp -r "$released/$release/draft-3x3" "$release"
    expect 0 run 3x3 --work-dir "$release/w" --save-table "$release/t" --quiet
    [[ ! -e $release/t.partial ]]
    for depth in 12 15 31; do
      solves_as_a_search "$release/t" "$depth" 3x3
    done
  done
}

run_tests
