# shellcheck shell=bash
# What a new user sees first: the help, the plan, the progress and the status.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

export XDG_CACHE_HOME=/dev/null

test_help_is_grouped() {
  expect 0 help run
  "$program" run --help | diff - out
  [[ $(cat out) == *--out*"The puzzle:"*--goal*"memory and disk:"*--threads*"For checking a result:"*--kernel*Examples* ]]
  expect 0 help
  "$program" --help | diff - out
  refused "not a command" help absent
}

test_text_and_table_are_one_format() {
  local words
  for words in "run 2x2" "positions 2x2 --depth 1" "solve 1,2/0,3" "solvable 1,2/0,3" "components 2x2 --method group"; do
    # shellcheck disable=SC2086
    diff <("$program" $words --format text 2>err) <("$program" $words --format table 2>err || echo refused)
  done
}

test_a_plan_is_short() {
  expect 0 plan 2x5 --threads 1
  (($(wc -l <out) <= 25))
  expect 0 plan 2x5 --threads 1 --depths
  (($(wc -l <out) > 50))
}

test_progress_waits_for_its_delay() {
  TILECENSUS_PROGRESS_DELAY=1000 expect 0 run 2x3 --threads 1
  [[ ! -s err ]]
  expect 0 run 2x3 --threads 1
  has err "depth  21"
}

test_status_takes_several_folders() {
  expect 0 run 2x3 --work-dir whole --threads 1
  holds '.date | fromdate > now - 3600' whole/result.json
  has whole/run.log ", ended: complete"
  expect 0 run 2x4 --work-dir part --max-depth 5 --threads 1
  expect 2 status whole absent part --format json
  holds '[.folders[] | .folder, .outcome] == ["whole", "complete", "absent", null, "part", "depth_reached"]'
  expect 0 status whole part
  has out "reached depth 5, as asked"
}

run_tests
