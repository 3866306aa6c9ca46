# shellcheck shell=bash
# Several ranks under Open MPI, on this machine alone.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

if [[ $(mpirun --version 2>&1) != *'Open MPI'* || $(ldd "$program") != *libmpi.* ]]; then
  echo "skipped: this needs Open MPI, and a program that was built with it"
  exit 77
fi

launcher=(mpirun --quiet --allow-run-as-root --oversubscribe --bind-to none --host localhost
  --mca pml ob1 --mca btl "self,vader" --mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0)
# Open MPI does not free all that it allocates.
export ASAN_OPTIONS=detect_leaks=0

# apart RANKS ARGUMENT...: sets $words to a launch in which each rank has a folder, as if on its own host.
apart() {
  local rank
  words=()
  for ((rank = 0; rank < $1; rank++)); do
    words+=(: -n 1 "$program" "${@:2}" --work-dir "host$rank")
  done
  words=("${words[@]:1}")
}

# launch STATUS WORD...
launch() {
  local status=0
  timeout 120 "${launcher[@]}" "${@:2}" >out 2>err </dev/null || status=$?
  ((status == $1)) || fail "'${*:2}' exited $status, not $1: $(tail -n 20 err)"
}

says_only() {
  has err "$1"
  [[ ! -s out && $(wc -l <err) == 1 ]] || fail "there is more than one line: $(cat out err)"
}

# interrupt SIGNAL: sends it to the last of three ranks in the midst of a long run, and sets $status.
interrupt() {
  apart 2 run 2x7 --force
  # shellcheck disable=SC2016
  timeout 120 "${launcher[@]}" "${words[@]}" : -n 1 bash -c 'echo $$ >pid && exec "$@"' rank \
    "$program" run 2x7 --force --work-dir host2 >out 2>err </dev/null &
  until grep -qsE '^depth +24 ' err; do
    kill -0 $!
    sleep 0.02
  done
  kill "-$1" "$(<pid)"
  status=0
  wait $! || status=$?
}

resumes_to_published_counts() {
  expect 0 status host0 --format json
  local depth
  depth=$(($(jq '.histogram | length' out) + 1))
  apart 3 run 2x7 --force --max-depth "$depth" --format csv
  launch 0 "${words[@]}"
  grep -v '^#' "$published/2x7.csv" | sed -n "1,$((depth + 2))p" | diff - out
}

test_one_to_four_ranks_agree() {
  local ranks
  for ranks in 1 2 3 4; do
    rm -rf host*
    apart "$ranks" run 3x3 --format json
    launch 0 "${words[@]}"
    matches_fresh_run 3x3
    holds '.complete' host0/result.json
    [[ $(grep -c '^depth  31 ' err) == 1 && $(find . -name run.log -o -name result.json | wc -l) == 2 ]]
  done
  has host0/run.log sent_bytes
}

test_more_ranks_than_segments() {
  launch 0 -n 4 "$program" run 1x3 --format json
  matches_fresh_run 1x3
}

test_a_killed_rank_ends_the_job() {
  interrupt KILL
  ((status == 137)) || fail "the job exited $status"
  resumes_to_published_counts
}

test_a_signal_to_one_rank_stops_all() {
  interrupt TERM
  ((status == 75)) || fail "the job exited $status"
  has err "resumes from 'host0'"
  expect 0 verify host2
  has out "shared among 3 ranks, and 1 of their folders"
  expect 2 run 2x7 --force --work-dir host0
  has err "host0/rank-1"
  resumes_to_published_counts
}

test_a_full_disk_on_one_rank_stops_all() {
  local job=("$program" run 3x3 --work-dir work --quiet --format json)
  launch 75 -n 2 "${job[@]}" : -n 1 "${job[@]}" --disk-limit 2K --force
  has err "rank 2: the run in"
  holds '.outcome == "stopped"'
  launch 0 -n 2 "${job[@]}" --disk-limit none
  matches_fresh_run 3x3
}

test_one_process_and_ranks_take_turns() {
  expect 0 run 3x3 --metric mtm --work-dir work --max-depth 8
  launch 0 -n 3 "$program" run 3x3 --metric mtm --work-dir work --max-depth 16
  expect 0 verify work
  has out "shared among 3 ranks, and 3 of their folders"
  expect 0 run 3x3 --metric mtm --work-dir work --format json
  matches_fresh_run 3x3 --metric mtm
}

test_voted_and_mixed_balls() {
  local job=("$program" run 3x4 --work-dir work --quiet --format csv)
  launch 0 -n 2 "${job[@]}" --max-depth 29 --compression smallest
  launch 0 -n 2 "${job[@]}" --max-depth 31 --compression smallest : -n 1 "${job[@]}" --max-depth 31 --compression fast
  grep -v '^#' "$published/3x4.csv" | sed -n 1,33p | diff - out
  (($(logged work/run.log fast_stored) > 0 && $(logged work/run.log voted_stored) > 0))
}

test_a_graph_on_standard_input_reaches_all_ranks() {
  printf '1 2\n2 3\n3 1\n' | timeout 120 "${launcher[@]}" -n 2 "$program" run --graph - --quiet --format json >out
  holds '.histogram == [1, 2, 2, 1]'
}

test_flood() {
  launch 0 -n 3 "$program" components 2x4 --method flood --work-dir work --format json
  "$program" components 2x4 --method flood --format json | diff - out
}

test_refusals() {
  launch 2 -n 2 "$program" run 3x3 --save-table table
  says_only "--save-table cannot work across ranks"
  launch 2 -n 2 "$program" run 3x3 --engine plain
  says_only "--engine plain cannot work across ranks"
  launch 2 -n 1 "$program" run 3x3 : -n 1 "$program" run 2x4
  says_only "but rank 1 for a run of (2x4"
}

test_plan_shares_the_job_out() {
  expect 0 plan 2x7 --max-depth 40 --work-dir work --ranks 4 --format json
  # shellcheck disable=SC2016
  holds '(.estimated_depths | map(.small_bytes) | max) as $ball | .ranks == 4 and (.estimates |
    .sent_bytes > 0 and .small.peak_disk_bytes > $ball / 4 and .small.peak_disk_bytes < $ball)'
}

test_other_commands_do_not_spend_the_one_start_of_mpi() {
  # shellcheck disable=SC2016
  launch 0 -n 2 sh -c '"$0" --version && "$0" run --help && "$0" positions 2x2 --depth 6 && "$0" run 2x3' "$program"
  [[ $(grep -c '^tilecensus [0-9]' out) == 1 && $(grep -c '^0 3/2 1' out) == 1 ]]
  has out "radius         21"
}

test_mpi_is_left_alone_without_a_launcher() {
  # Open MPI could not start with this.
  OMPI_MCA_pml=absent expect 0 run 2x2
}

run_tests
