# shellcheck shell=bash
# Help, the version, and the refusal of bad usage.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_help_has_examples() {
  expect 0 --help
  has out "tilecensus run 3x4"
  expect 0 run --help
  has out "--max-depth"
  has out "Examples:"
}

test_version_names_commit_and_kernel() {
  expect 0 --version
  grep -qE '^tilecensus [0-9.]+ \(commit [^ ]+, kernel (avx512|avx2|neon|portable)\)$' out
}

test_bad_commands() {
  refused "no command"
  refused "'rnu' is not a command" rnu 3x3
  refused "--colour" run 3x3 --colour
  refused "--threads" run 3x3 --threads
  refused "2x2" run 3x3 2x2
  refused "BOARD" run
}

test_bad_boards() {
  refused "at least 1 row" run 0x4
  refused "18 cells" run 5x5
  refused "'4x'" run 4x
  refused "12" run 2x7 --engine plain
  refused "flat board" run 3x3 --metric mtm --topology torus
  refused "1,1 to 2,3" run 2x3 --blank 3,1
  refused "not both" run 2x3 --blank 1,1 --goal first
  refused "not both" run 2x3 --blank all --goal first
  refused "'absent.txt'" run --graph absent.txt
}

test_bad_values() {
  refused "from 1 to" run 3x3 --threads 0
  refused "'-1'" run 3x3 --max-depth -1
  refused "memory" run 3x3 --memory 1K
  refused "'lots'" run 3x3 --memory lots
  refused "'1h30'" run 3x3 --time-limit 1h30
  refused "table, csv, json, bfile" run 3x3 --format xml
  refused "portable" run 3x3 --kernel sse
  if [[ $(uname -m) == aarch64 ]]; then
    refused "cannot run the avx2 kernel" run 3x3 --kernel avx2
  else
    refused "64-bit Arm" run 3x3 --kernel neon
  fi
  refused "--work-dir" run 3x3 --work-dir ''
  refused "'a b'" run 3x3 --format $'a\nb'
}

test_a_refusal_makes_no_folder() {
  refused "memory" run 4x4 --memory 1K
  [[ ! -e tilecensus-4x4 ]]
}

test_folders_without_a_run() {
  refused "no run" status absent
  refused "[a,b]" verify '[a,b]'
}

test_square_brackets_reach_the_command_whole() {
  expect 0 solvable '[[1,2,3,4,5,6,7,8],[9,10,11,12,13,14,0,15]]' --format json
  holds '.board == "2x8" and .solvable'
  expect 0 run 2x2 --work-dir '[a,b]' --work-dir='[c,d]' '--goal=[[0,1],[2,3]]' --format json
  holds '.goal == "0 1/2 3"'
  [[ -d '[a,b]' && -d '[c,d]' ]]
}

test_a_missing_value_takes_no_other_word() {
  local option
  for option in --work-dir --out --save-table --goal --threads; do
    refused "$option needs a value" run 2x3 "$option=" --quiet
    refused "$option needs a value" run "$option=" 2x3
    refused "$option needs a value" run 2x3 "$option" --quiet
    refused "$option needs a value" run 2x3 "$option" ''
  done
  [[ $(ls) == $'err\nout' ]]
  expect 0 run 2x2 --out=--odd
  [[ -d ./--odd ]]
}

# Every step that is started from the shell of salloc inherits its SLURM_PTY_PORT.
slurm_step=(env SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=0 SLURM_TASK_PID=1)

test_a_command_in_a_slurm_shell_is_one_process() {
  script --quiet --return --command "${slurm_step[*]} SLURM_PROCID=0 ${program@Q} run 2x2" terminal </dev/null >/dev/null
  has terminal "runs alone"
  has terminal "radius         6"
}

test_a_wrapped_slurm_task_never_searches_alone() {
  local task
  for task in 0 1; do
    # The other ranks do not exist, and Open MPI cannot even start with this.
    if setsid --wait "${slurm_step[@]}" SLURM_PROCID=$task OMPI_MCA_ess=absent "$program" run 2x2 >out 2>err; then
      fail "task $task searched alone"
    fi
  done
}

test_only_the_first_rank_runs_a_command_that_is_not_shared() {
  PMI_SIZE=2 PMI_RANK=0 expect 0 solvable '1 2/3 0'
  has out solvable
  PMI_SIZE=2 PMI_RANK=1 expect 0 solvable '1 2/3 0'
  [[ ! -s out ]]
}

test_a_failed_write_is_a_failure() {
  local status=0
  "$program" run 2x2 --quiet >/dev/full 2>err || status=$?
  ((status == 1))
  has err "standard output"
}

run_tests
