# shellcheck shell=bash
# plan, the refusal of a job that cannot fit, and the ETA.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_a_small_board_is_counted_and_stays_in_memory() {
  expect 0 plan 3x3 --format json
  holds '.component_states == 181440 and .work_dirs == [] and .estimates.peak_disk_bytes == 0'
  holds '[.estimated_depths[].states] | add == 181440 and length == 32'
  expect 0 plan 1x9 --topology cylinder
  has out "72 can reach the goal"
  has out "are estimates"
}

test_a_large_board_gets_a_depth_that_fits_and_no_folder() {
  expect 0 plan 3x5 --work-dir new/work --disk-limit 1G --format json
  holds '.available_bytes <= 1073741824 and .estimated_depths[50].counted == false'
  holds '.estimates | .fits == false and .deepest_fit < 40 and .small.peak_disk_bytes < .fast.peak_disk_bytes'
  holds '.estimates | .peak_disk_bytes == .smallest.peak_disk_bytes and .peak_disk_bytes < .small.peak_disk_bytes'
  [[ $(ls -A) == $'err\nout' ]] || fail "plan left $(ls -A)"
}

test_a_stopped_run_has_an_eta_and_a_plan_for_the_rest() {
  expect 75 run 2x7 --work-dir work --disk-limit 1M
  has err ETA
  has err "expect it to stop at the --disk-limit of 1.05 MB"
  expect 0 status work --format json
  holds '.seconds_left > 0'
  local before
  before=$(fingerprint work)
  expect 0 plan 2x7 --work-dir work --max-depth 30 --format json
  holds '.first_depth > 15 and (.estimated_depths | length) == 31'
  refused "not a run of (3x3" plan 3x3 --work-dir work
  [[ $(fingerprint work) == "$before" ]] || fail "plan changed the folder"
}

test_a_limit_that_only_a_mix_fits() {
  local job=(2x7 --max-depth 36 --work-dir work) limit
  expect 0 plan "${job[@]}" --format json
  limit=$(jq '.estimates | .smallest.peak_disk_bytes + .disk_margin_bytes * 1.1 | floor' out)
  expect 0 plan "${job[@]}" --disk-limit "$limit"
  has out "it should fit"
  expect 0 run "${job[@]}" --disk-limit "$limit"
  lacks err disk-limit
  (($(logged work/run.log voted_stored) > 0))
}

test_what_cannot_be_planned() {
  refused "--engine plain" plan 3x3 --engine plain
  refused "one --blank cell" plan 3x3 --blank all
  refused "too small" plan 3x3 --memory 1M
}

# The real run's records peaked at 76.3 GB, and 72G leaves the store its slack.
test_the_complete_4x4_is_expected_to_fit_as_it_did() {
  expect 0 plan 4x4 --memory 4G --work-dir work --format json
  holds '.estimates.smallest.peak_disk_bytes | . > 73e9 and . <= 72 * 1073741824'
}

run_tests
