# shellcheck shell=bash
# Work folders: resuming, extending, refusing, and what is left in them.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_a_complete_run_leaves_its_result() {
  expect 0 run 3x3 --work-dir "naïve folder" --format json
  holds '.complete and .radius == 31' "naïve folder/result.json"
  grep -qE '^ +24 +24047 ' "naïve folder/run.log"
  has "naïve folder/run.log" codec_s
  [[ -z $(find "naïve folder" -name 'frontier-*') ]]

  expect 0 run 3x3 --work-dir "naïve folder" --format json
  lacks err "depth"
  matches_fresh_run 3x3
}

test_a_higher_depth_extends_a_run() {
  expect 0 run 3x3 --work-dir work --max-depth 20 --threads 2
  holds '.complete == false and (.histogram | length) == 21' work/result.json
  expect 0 run 3x3 --work-dir work --threads 1 --kernel portable --memory 300M --format json
  lacks err "depth  19"
  matches_fresh_run 3x3
}

test_a_lower_depth_keeps_the_deeper_result() {
  expect 0 run 3x3 --work-dir work --max-depth 20
  expect 0 run 3x3 --work-dir work --max-depth 5 --format json
  holds '(.histogram | length) == 6'
  holds '(.histogram | length) == 21' work/result.json
}

test_a_resume_keeps_the_disk_limit() {
  expect 0 run 3x3 --work-dir work --max-depth 5 --disk-limit 70K
  expect 75 run --work-dir work
  has err "keeps its --disk-limit of 71.7 kB"
  expect 0 run --work-dir work --disk-limit none --max-depth 25
  expect 0 run --work-dir work
  lacks err --disk-limit
}

test_the_disk_limit_covers_the_log() {
  expect 0 run 3x3 --work-dir work --max-depth 5
  printf '# %01000000d\n' 0 >>work/run.log
  expect 75 run --work-dir work --disk-limit 1000K
  (($(cat work/* | wc -c) <= 1000 * 1024))
  expect 0 run --work-dir work --disk-limit 2M
}

test_a_resume_keeps_out() {
  expect 0 run 3x3 --work-dir work --max-depth 5 --out first
  mkdir elsewhere
  (cd elsewhere && expect 0 run --work-dir ../work --max-depth 10)
  holds '.histogram | length == 11' first/result.json
  expect 0 run --work-dir work --max-depth 15 --out second
  expect 0 run --work-dir work --max-depth 20
  holds '.histogram | length == 11' first/result.json
  holds '.histogram | length == 21' second/result.json

  expect 0 run 2x3 --blank all --work-dir cells --max-depth 5 --out all
  expect 0 run --work-dir cells
  holds '.diameter == 21' all/result.json
  holds .complete all/blank-1-2/result.json
}

test_a_kept_out_costs_no_result_and_blocks_no_resume() {
  expect 0 run 3x3 --work-dir work --max-depth 10 --out folder
  expect 0 run --work-dir work --max-depth 5
  holds '.histogram | length == 11' folder/result.json
  expect 0 run 2x3 --out folder
  expect 0 run --work-dir work --max-depth 15
  holds '.board == "2x3"' folder/result.json
  holds '.histogram | length == 16' folder/3x3/result.json
  echo "my note" >>folder/b-file.txt
  expect 0 run --work-dir work --quiet
  has err "the earlier --out is left alone"
}

test_another_puzzle_is_refused() {
  expect 0 run 3x3 --work-dir work --max-depth 10
  fingerprint work >before
  refused "3x3 plane, stm" run 3x3 --metric mtm --work-dir work
  has err "3x3 plane, mtm"
  fingerprint work | diff before -
}

test_foreign_files_are_spared() {
  local name
  for name in result.json run.log checkpoint; do
    mkdir "with-$name"
    echo mine >"with-$name/$name"
    refused "$name" run 2x2 --work-dir "with-$name"
    echo mine | diff - "with-$name/$name"
  done
  mkdir work
  echo mine >work/notes.txt
  expect 0 run 2x3 --work-dir work
  has work/notes.txt mine
}

test_the_plain_engine_has_no_work_folder() {
  refused "plain" run 2x3 --engine plain --work-dir work
}

test_the_folder_named_after_the_puzzle_is_used() {
  expect 0 run 2x3 --metric mtm --blank 1,2 --max-depth 5 --work-dir tilecensus-2x3-mtm-blank-1-2
  expect 0 run 2x3 --metric mtm --blank 1,2
  has err "working in 'tilecensus-2x3-mtm-blank-1-2'"
  holds .complete tilecensus-2x3-mtm-blank-1-2/result.json
}

test_a_short_job_that_outgrows_its_memory_moves_to_disk() {
  expect 0 run 3x4 --memory 20M --max-depth 32 --format json
  has err "starts again on disk"
  mv tilecensus-3x4 moved
  matches_fresh_run 3x4 --max-depth 32
}

test_several_folders() {
  expect 0 run 2x5 --work-dir first --work-dir second --max-depth 30
  expect 0 verify first second
  mv second elsewhere
  expect 1 run 2x5 --work-dir first --work-dir second
  has err second
  mv elsewhere second
  expect 0 run 2x5 --work-dir second --work-dir first --format json
  matches_fresh_run 2x5
  holds .complete first/result.json
  [[ ! -e second/result.json && ! -e second/run.log ]]
}

test_a_stored_run_is_no_second_opinion() {
  expect 0 run 3x3 --work-dir work --layout 1
  expect 0 run 3x3 --work-dir work --layout 1
  lacks err "own layout"
  expect 0 run 3x3 --work-dir work --layout 2 --quiet
  has err "keeps its own layout"
}

test_status() {
  expect 0 run 3x3 --work-dir work --max-depth 12
  expect 0 status work --format json
  holds '.live == false and .complete == false and .histogram[12] == 748 and .disk_bytes > 0'
  expect 0 status work
  has out "reached depth 12"
  lacks out "time left"
  expect 75 run 3x3 --work-dir work --disk-limit 50K
  expect 0 status work
  has out "stopped in depth"
  expect 0 run 3x3 --work-dir work --disk-limit none
  expect 0 status work
  has out "radius         31"
}

test_the_folder_alone_is_enough_to_resume() {
  expect 0 run 2x4 --topology mobius --goal first --work-dir work --max-depth 6
  expect 0 plan --work-dir work --format json
  holds '.topology == "mobius" and .first_depth == 7'
  expect 0 run --work-dir work --format json
  matches_fresh_run 2x4 --topology mobius --goal first
  refused "BOARD" run --work-dir work --metric mtm
  refused "holds no run" run --work-dir absent
}

test_a_stopped_run_can_be_compared() {
  expect 75 run 3x3 --work-dir work --disk-limit 50K
  expect 0 compare work "$published/3x3.csv"
  expect 3 compare work "$published/3x4.csv"
}

test_a_folder_of_every_blank() {
  expect 0 run 3x3 --blank all --max-depth 12 --work-dir work
  expect 0 status work --format json
  holds '.runs | map([.blank, .outcome]) == [["1,1", "depth_reached"], ["1,2", "depth_reached"], ["2,2", "depth_reached"]]'
  expect 0 verify work
  has out work/blank-2-2
  cp -a work damaged
  truncate -s 100 damaged/blank-2-2/frontier-*
  expect 1 verify damaged
  rm -r damaged/blank-2-2
  expect 0 verify damaged
  has out "blank-2-2 holds no run"
  expect 0 run --work-dir work
  has out "diameter  31"
}

test_the_disk_limit_covers_every_blank() {
  expect 0 run 3x3 --blank 1,2 --max-depth 22 --work-dir one --compression fast --format json
  local limit
  limit=$(jq '.peak_disk_bytes * 1.1 | floor' out)
  expect 75 run 3x3 --blank all --max-depth 22 --work-dir work --compression fast --disk-limit "$limit"
  has err "the other blank cells hold"
  (($(cat work/*/frontier-* | wc -c) <= limit))
}

test_a_copy_is_verified_without_its_original() {
  expect 0 run 3x3 --max-depth 20 --work-dir first --work-dir second
  cp -a first copy
  refused "give all 2 of its folders" verify copy
  cp -a second other-copy
  expect 0 verify copy other-copy
  has out other-copy
  lacks out second
}

test_a_folder_in_memory_gets_a_warning() {
  if [[ $(stat -f -c %T /dev/shm) != tmpfs || $(stat -f -c %T .) == tmpfs ]]; then
    echo "skipped: this needs a tmpfs at /dev/shm, and a TMPDIR on disk"
    return
  fi
  local folder
  folder=$(mktemp -d -p /dev/shm)
  "$program" run 2x3 --work-dir "$folder" --quiet >out 2>warning || true
  rm -r "$folder"
  has warning "a reboot loses the run"
  expect 0 run 2x3 --work-dir work
  lacks err reboot
}

test_few_open_files() {
  ulimit -n 64
  expect 0 run 3x4 --work-dir work --threads 16 --max-depth 24 --format json
  matches_fresh_run 3x4 --max-depth 24
}

# ulimit -u does not bind root, and counts all threads of any other user. So the limit is put on a user who has none.
test_few_threads_allowed() {
  if ((EUID != 0)) || grep -qE '__(a|t)san_init' "$program"; then
    echo "skipped: this needs root, and a program whose sanitizers start no threads"
    return
  fi
  local limit words
  cp "$program" copy
  chmod 777 . && chmod 711 ..
  for limit in 1 2 3 4 7 12; do
    for words in "--work-dir work-$limit" "--engine plain" "--max-depth 40"; do
      # shellcheck disable=SC2086
      setpriv --reuid 64123 prlimit --nproc=$limit ./copy run 3x3 --threads 8 --quiet $words >out
      has out "radius         31"
    done
  done
}

test_little_address_space() {
  if grep -q __asan_init "$program"; then
    return # AddressSanitizer reserves terabytes.
  fi
  local limit
  for limit in -v -d; do
    (
      ulimit "$limit" 200000
      expect 0 run 3x4 --threads 64 --memory 1G --max-depth 24 --format json
      matches_fresh_run 3x4 --max-depth 24
    )
  done
}

run_tests
