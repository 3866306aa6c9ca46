# shellcheck shell=bash
# The components command: its formats, its refusals, and a flood's work folder.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_table_shows_the_count_the_verdict_and_each_component() {
  expect 0 components 3x3
  has out "181,440"
  has out "agrees with theory"
  has out "1 2 3/4 5 6/7 8 0  invariant even on 181,440, odd on 0"
  has out "invariant even on 0, odd on 181,440"
}

test_json_of_a_board() {
  expect 0 components 2x3 --topology mobius --format json
  holds '.board == "2x3" and .components == 2 and .component_size == 360 and .method == "flood" and .agrees'
  expect 0 components 1x16 --representatives 3 --format json
  holds '.method == "blocks" and .components == 1307674368000 and (.representatives | length) == 3'
}

test_json_of_a_graph() {
  printf '%s\n' "1 2" "2 3" "3 4" "4 5" "5 6" "6 1" "7 1" "7 4" >theta
  expect 0 components --graph theta --method group --format json
  holds '.board == null and (.graph | length) == 8 and .components == 6 and .component_size == 840'
}

test_refusals() {
  refused "blocks or group" components 1x8 --method flood
  refused "blocks or group" components 1x16 --method flood
  refused "--method" components 3x3 --method guess
  refused "--representatives" components 3x3 --representatives 1001
  refused "needs at least" components 4x4 --memory 64M
  refused "64 cells" components 9x9
}

test_a_signal_stops_a_flood() {
  "$program" components 2x7 --method flood --work-dir work >out 2>err &
  until grep -qsE '^depth +5 ' err; do
    kill -0 $!
    sleep 0.02
  done
  kill -TERM $!
  local status=0
  wait $! || status=$?
  ((status == 75)) || fail "the flood exited $status"
  has err "resumes from 'work'"
}

test_no_option_is_ignored_without_a_word() {
  expect 0 components 3x3 --method blocks --work-dir work --kernel portable
  has err "--work-dir is only for --method flood"
  has err "--kernel is only for --method flood"
  [[ ! -e work ]]
}

test_a_stopped_flood_resumes() {
  expect 75 components 2x5 --work-dir work --disk-limit 20K
  expect 0 components 2x5 --work-dir work --disk-limit none --format json
  holds '.invariant.even_and_odd == [[1814400, 0], [0, 1814400]]'
  refused "flood" run 2x5 --work-dir work

  mkdir tilecensus-2x2-flood
  expect 0 components 2x2
  has err "working in 'tilecensus-2x2-flood'"
}

run_tests
