# shellcheck shell=bash
# Each kind of damage is found and named, by `verify` and by `run`, and neither changes the folder.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# Leaves a run in `work`, a copy of it two depths earlier in `earlier`, and its largest file in $frontier.
make_run() {
  expect 0 run 2x5 --work-dir work --max-depth 28
  cp -r work earlier
  expect 0 run 2x5 --work-dir work --max-depth 30
  expect 0 verify work
  has out intact
  frontier=$(largest_frontier_in work)
}

largest_frontier_in() {
  find "$1" -name 'frontier-*' -printf '%s %p\n' | sort -n | tail -n 1 | cut -d ' ' -f 2
}

# flip_bit FILE OFFSET
flip_bit() {
  local byte
  byte=$(od -An -tu1 -j "$2" -N 1 "$1")
  printf '%b' "\\0$(printf %o $((byte ^ 1)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

size_of() {
  stat --format %s "$1"
}

# detected NAME
detected() {
  fingerprint work >before
  expect 1 verify work
  has err "$1"
  expect 1 run 2x5 --work-dir work
  has err "$1"
  [[ ! -s out ]]
  fingerprint work | diff before -
}

test_flipped_bits() {
  make_run
  local file offset
  for file in "$frontier" work/checkpoint; do
    for offset in 0 $(($(size_of "$file") / 2)) $(($(size_of "$file") - 1)); do
      flip_bit "$file" "$offset"
      detected "$file"
      flip_bit "$file" "$offset"
    done
  done
  expect 0 verify work
}

test_truncated_frontier() {
  make_run
  truncate --size -1 "$frontier"
  detected "$frontier"
}

test_missing_frontier() {
  make_run
  rm "$frontier"
  detected "$frontier"
}

test_stale_frontier() {
  make_run
  cp "$(largest_frontier_in earlier)" "$frontier"
  detected "$frontier"
}

test_frontier_swapped_with_that_of_another_run() {
  make_run
  expect 0 run 2x5 --work-dir other --max-depth 30
  cp "$(largest_frontier_in other)" "$frontier"
  detected "$frontier"
}

test_truncated_checkpoint() {
  make_run
  truncate --size -9 work/checkpoint
  detected work/checkpoint
  truncate --size 0 work/checkpoint
  detected work/checkpoint
  expect 1 status work
}

test_missing_checkpoint() {
  make_run
  rm work/checkpoint
  detected work/checkpoint
}

test_stale_checkpoint() {
  make_run
  cp earlier/checkpoint work/checkpoint
  detected checkpoint
}

run_tests
