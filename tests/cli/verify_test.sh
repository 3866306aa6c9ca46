#!/usr/bin/env bash
# verify and compare on results: true ones, doctored ones, and those of --blank all and earlier releases.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

released=$published/../released

# outcome_is CHECK OUTCOME: in the last output, for its first result.
outcome_is() {
  holds ".results[0].checks | any(.name == \"$1\" and .outcome == \"$2\")"
}

# rejected CHECK EDIT: edits a true result by jq, makes its figures follow, and drops its hashes.
rejected() {
  jq "$2"' | del(.hash, .files) | .histogram = (.histogram_by_blank | map(add)) | .states = (.histogram | add) |
    .radius = (.histogram | length - 1) | .antipode_count = .histogram[-1] |
    .mean_distance = (.histogram | to_entries | map(.key * .value) | add) / .states' true/result.json >false.json
  expect 3 verify false.json --threads 1 --format json
  outcome_is figures passed
  outcome_is "$1" failed
}

test_a_true_result_passes_in_each_form() {
  expect 0 run 2x2 --out true --work-dir work --threads 1
  for path in true true/result.json work; do
    expect 0 verify "$path" --threads 1 --format json
    holds '.agrees and (.results[0].checks | length >= 7 and all(.outcome == "passed" or .name == "files"))'
  done
  outcome_is checkpoint passed
  rm work/result.json
  expect 0 verify work --threads 1
  has out intact
  has out "no disagreement: 5 passed"
  has out "no check proves"
}

test_doctored_results_are_rejected() {
  expect 0 run 2x2 --out true --threads 1
  rejected antipodes '.antipodes = ["0 1/3 2"]'
  rejected "first depths" '.histogram_by_blank |= [.[0], .[2], .[1]] + .[3:]'
  rejected sample '.histogram_by_blank |= .[:3] + [[.[3], .[5]] | transpose | map(add)] + [.[4], .[6]]'
  rejected total '.histogram_by_blank[4][0] += 1'

  echo 7,1 >>true/histogram.csv
  expect 3 verify true --threads 1 --format json
  outcome_is hashes failed
  sed -i 's/"radius": 6/"radius": 7/' true/result.json
  expect 3 verify true/result.json --format json
  outcome_is hashes failed
  outcome_is figures failed
  outcome_is sample "not applicable"
}

test_the_files_beside_a_result_without_hashes() {
  cp -r "$released/0.2/out-2x3" true
  expect 0 verify true --threads 1 --format json
  outcome_is files passed
  local edit
  for edit in 'b-file.txt s/^20 .*/20 7/' "b-file.txt \$d" 'histogram.csv s/^3,.*/3,x/' \
    'antipodes.txt s/4 5/5 4/' 'antipodes.txt d'; do
    cp -r true false
    sed -i "${edit#* }" "false/${edit%% *}"
    expect 3 verify false --threads 1 --format json
    outcome_is files failed
    has out "${edit%% *}: "
    rm -r false
  done
}

test_earlier_releases_and_first_depths() {
  expect 0 verify "$released/0.2/out-2x3" --threads 1 --format json
  outcome_is hashes "not applicable"
  outcome_is antipodes passed
  expect 0 verify "$released/results/4x4-depth-12.json" --threads 1 --format json
  outcome_is "first depths" passed
  outcome_is total "not applicable"
  expect 0 run 2x2 --max-depth 3 --work-dir work --threads 1
  expect 0 verify work
  has out "its counts are not tested"
  jq '.diameter = 22' "$released/results/2x3-blank-all.json" >false.json
  expect 3 verify false.json --threads 1
  has out "counts: diameter"
}

test_what_is_no_result_is_refused() {
  refused "no JSON result" verify "$published/2x2.csv"
  local edit
  for edit in 'del(.goal)' '.histogram[0] = -1' '.antipodes = [1]' '.board = "2x9"' '.runs = []'; do
    jq "$edit" "$released/0.2/out-2x3/result.json" >bad.json
    refused tilecensus: verify bad.json
  done
}

test_every_blank() {
  expect 0 run 1x3 --blank all --out all --work-dir work --threads 1
  for path in all work; do
    expect 0 verify "$path" --threads 1 --format json
    holds '(.results | length) == 2 and all(.results[].checks[]; .outcome == "passed" or .name == "files")'
  done
  expect 0 compare all work
  has out "blank 1,2: equal"
  echo 1,2 >middle.txt
  expect 0 compare middle.txt all
  has out "blank 1,2: equal"
  jq '.runs[1].histogram[1] = 3' all/result.json >false.json
  expect 3 compare all false.json
  has out "blank 1,2: different at depth 1"
  expect 0 compare all/histogram.csv work
  has out "blank 1,2: equal"
  sed -i 's/^"1,2",1,2/"1,2",1,3/' all/histogram.csv
  expect 3 compare all/histogram.csv work
  has out "blank 1,2: different at depth 1"
  expect 3 verify all --threads 1
  has out "histogram.csv: it differs at depth 1"
  echo 9 9 >>all/blank-1-2/b-file.txt
  expect 3 verify all --threads 1
  has out blank-1-2/b-file.txt
}

run_tests
