# shellcheck shell=bash
# Signals and limits. Each stopped run must resume to the right counts.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# start_long_run [WRAPPER...]: leaves $pid searching 2x7, which takes far longer than these tests wait.
start_long_run() {
  "$@" "$program" run 2x7 --work-dir work --force --threads 1 --format json >stopped.json 2>progress &
  pid=$!
  wait_for_depth 12
}

wait_for_depth() {
  until grep -qsE "^depth +$1 " progress; do
    kill -0 "$pid"
    sleep 0.02
  done
}

# ends_with STATUS
ends_with() {
  local status=0
  wait "$pid" 2>/dev/null || status=$?
  ((status == $1)) || fail "the run exited $status, not $1: $(tail -n 3 progress)"
}

# resumes_rightly FOLDER: for two more depths.
resumes_rightly() {
  expect 0 status "$1" --format json
  local depth
  depth=$(($(jq '.histogram | length' out) + 1))
  expect 0 run 2x7 --work-dir "$1" --force --max-depth "$depth" --format csv
  grep -v '^#' "$published/2x7.csv" | sed -n "1,$((depth + 2))p" | diff - out
}

stops_at_signal() {
  start_long_run env --default-signal
  kill "-$1" "$pid"
  ends_with 75
  holds '.complete == false and .outcome == "stopped" and .radius == null and .histogram[1] == 2' stopped.json
  has progress "resumes from 'work'"
  [[ ! -e work/result.json ]]
  expect 0 status work --format json
  holds "(.stop_reason | test(\"SIG$1\")) and .job_share_done > 0 and .job_share_done < 1 and .seconds_left > 0"
  resumes_rightly work
  [[ $(grep -c ', commit ' work/run.log) == 2 && $(grep -c ', ended: ' work/run.log) == 2 ]]
}

test_sigint() {
  stops_at_signal INT
}

test_sigterm() {
  stops_at_signal TERM
}

test_sighup() {
  stops_at_signal HUP
}

# A script's background job inherits an ignored SIGINT, and nohup adds SIGHUP.
test_ignored_signals_stay_ignored() {
  start_long_run nohup
  kill -HUP "$pid"
  kill -INT "$pid"
  wait_for_depth $(($(wc -l <progress) + 3))
  kill -TERM "$pid"
  ends_with 75
}

test_a_live_run_is_locked_and_a_dead_one_is_not() {
  start_long_run
  kill -STOP "$pid"
  refused "in use" run 2x7 --work-dir work --force
  expect 0 status work --format json
  holds '.live and .outcome == "running" and .stop_reason == null and (.ended_without_a_word | not)'
  kill -KILL "$pid"
  ends_with 137
  expect 0 status work
  has out "ended without a word"
  grep -qE '^last heard of +20[0-9-]{8}T[0-9:]{8}Z$' out
  resumes_rightly work
}

test_time_limit_and_the_default_folder() {
  expect 75 run 2x7 --time-limit 0.3s --force
  has out incomplete
  has err "resumes from 'tilecensus-2x7'"
  expect 0 status tilecensus-2x7
  [[ $(head -n 4 out) == state*stopped*reason*"time limit"*done*"time left"* ]]
  resumes_rightly tilecensus-2x7
}

test_a_stop_in_memory_promises_no_resume() {
  expect 75 run 3x4 --engine plain --time-limit 0.1s
  has err "nothing is saved"
  lacks err resumes
}

test_a_stop_in_memory_saves_its_depths() {
  "$program" run 3x4 --engine plain --threads 1 --out folder >out 2>progress &
  pid=$!
  wait_for_depth 2
  kill -TERM "$pid"
  ends_with 75
  holds '.outcome == "stopped" and .histogram[1] == 2' folder/result.json
}

test_a_signal_ends_the_wait_for_a_reader() {
  mkfifo pipe
  exec 3<>pipe
  # This is far more JSON than a pipe holds.
  "$program" run 1x64 --max-depth 64 --blank all --format json --quiet --out folder >pipe 2>progress &
  pid=$!
  read -r -n 1 -u 3
  kill -TERM "$pid"
  ends_with 143
  holds .complete folder/result.json
}

test_a_time_limit_ends_the_wait_for_a_graph() {
  mkfifo pipe
  exec 3<>pipe
  expect 75 run --graph - --time-limit 0.1s <pipe
  has err "stopped while reading"
  expect 75 run --graph pipe --blank all --time-limit 0.1s
  expect 75 positions --graph pipe --depth 1 --time-limit 0.1s
  expect 75 components --graph pipe --time-limit 0.1s
}

test_the_resume_hint_comes_last() {
  "$program" run 2x7 --time-limit 0.2s --force >both 2>&1 || true
  tail -n 1 both >last
  has last "resumes from"
}

test_a_run_outlives_the_reader_of_its_progress() {
  mkfifo progress
  # The pipe has lost its only reader before the run starts.
  # shellcheck disable=SC2094
  exec 3<>progress 4>progress 3<&-
  "$program" run 3x3 --work-dir work --format json >out 2>&4
  holds .complete
}

# spreads_under SETTING ARGUMENT...: the run has several threads, and each may use all of this shell's CPUs.
spreads_under() {
  rm -rf work progress
  env "$1" "$program" run "${@:2}" --threads 2 >out 2>progress &
  pid=$!
  wait_for_depth 14
  kill -STOP "$pid"
  grep -h Cpus_allowed_list /proc/"$pid"/task/*/status >masks
  kill -KILL "$pid"
  ends_with 137
  # One thread only waits for signals.
  (($(wc -l <masks) >= 3)) || fail "the run has only $(wc -l <masks) threads under $1"
  sort -u masks | diff - <(grep Cpus_allowed_list /proc/self/status)
}

test_openmp_settings_pin_no_thread() {
  local setting cpus
  cpus=$(awk '/Cpus_allowed_list/ { print $2 }' /proc/self/status)
  for setting in OMP_PROC_BIND=true OMP_PROC_BIND=master OMP_PLACES=threads "GOMP_CPU_AFFINITY=$cpus"; do
    spreads_under "$setting" 2x7 --work-dir work --force
    spreads_under "$setting" 5x5 --max-depth 40 --memory 400M
  done
}

test_openmp_settings_cost_no_thread() {
  local engine
  for engine in block plain; do
    expect 0 run 2x4 --engine "$engine" --format json
    jq .threads out >usual
    OMP_PROC_BIND=true expect 0 run 2x4 --engine "$engine" --format json
    jq .threads out | diff usual -
  done
}

test_disk_limit() {
  expect 75 run 2x5 --work-dir work --disk-limit 32K --max-depth 32 --force
  has err work
  has err --disk-limit
  expect 0 status work --format json
  holds '.stop_reason | test("limit")'
  expect 0 run 2x5 --work-dir work --disk-limit none --format json
  matches_fresh_run 2x5
}

test_file_size_limit() {
  (
    ulimit -f 16
    expect 75 run 2x5 --work-dir work --max-depth 32 --quiet
  )
  has err work
  expect 0 run 2x5 --work-dir work --format json
  matches_fresh_run 2x5
}

run_tests
