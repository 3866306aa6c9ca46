# shellcheck shell=bash
# Arrays of distances and samples, as NumPy reads them.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

export XDG_CACHE_HOME=/dev/null

/usr/bin/python3 -c 'import numpy' 2>/dev/null || exit 77
root=$(realpath "$(dirname "$0")/../..")

check() {
  /usr/bin/python3 -B "$root/tests/cli/data_checks.py" "$@"
}

# array_is_right TYPE ARGUMENT...
array_is_right() {
  rm -f array.npy
  expect 0 run "${@:2}" --save-distances array.npy --format json --threads 1
  check array out array.npy "$1"
}

test_each_entry_equals_a_plain_search() {
  array_is_right uint8 2x4 --goal first
  array_is_right uint8 2x4 --topology cylinder
  array_is_right uint8 2x3 --topology mobius --blank 1,2
  array_is_right uint8 3x3 --alike --goal '1 1 7/2 0 7/2 2 9'
  array_is_right uint8 3x3 --alike --goal '1 1 1/2 2 2/3 3 0' --metric mtm
  array_is_right uint8 1x1
}

test_distances_over_254_widen_the_entries() {
  { paste <(seq 12) <(seq 2 12 && echo 1) && echo 1 3; } >ring.txt
  array_is_right uint16 --graph ring.txt --alike --goal '1 1 1 1 2 2 2 3 3 3 3 0'
}

test_what_cannot_be_saved_is_refused() {
  echo mine >mine.npy
  refused "not replaced" run 2x3 --save-distances mine.npy
  [[ $(cat mine.npy) == mine ]]
  refused "up to 12 cells" run 2x7 --save-distances new.npy
  refused "whole search" run 2x3 --save-distances new.npy --max-depth 3
  refused "whole search" run 2x3 --save-distances new.npy --work-dir work
  refused "one --blank cell" run 2x3 --save-distances new.npy --blank all
  expect 0 run 2x3 --save-distances warned.npy --pass-length 3
  has err "the pass length does nothing"
  rm warned.npy
  refused "--disk-limit" run 3x3 --save-distances new.npy --disk-limit 100K
  refused "too small" run 3x4 --save-distances new.npy --memory 400M
  refused "another name" run 2x3 --save-distances result/result.json --out result
  (
    ulimit -f 16
    expect 75 run 3x3 --save-distances new.npy --threads 1 --quiet
  )
  has out 181,440
  [[ $(ls) == $'err\nmine.npy\nout' ]] || fail "it left $(ls)"
}

test_a_range_has_the_samples_of_its_depths() {
  expect 0 positions 3x3 --depth 9-12 --sample 4 --seed 5 --threads 1
  for depth in 9 10 11 12; do
    echo "# depth $depth"
    "$program" positions 3x3 --depth "$depth" --sample 4 --seed 5 --threads 1 --quiet
  done | diff - out
  refused "range" positions 3x3 --depth 12-9
}

# is_read_back ARGUMENT...
is_read_back() {
  "$program" positions "$@" --depth all --sample 2 --format csv --threads 1 --quiet >sample.csv
  expect 0 solve --file sample.csv --format json --threads 1
  diff <(jq .distance out) <(grep -oE '^[0-9]+' sample.csv)
}

test_csv_is_read_back() {
  is_read_back 2x2
  is_read_back 2x3
  is_read_back 2x3 --topology mobius --goal first
  is_read_back 2x3 --alike --goal '1 1 2/2 3 0'
  is_read_back 2x2x2
}

test_samples_of_any_distance_are_uniform() {
  expect 0 run 2x3 --format json --threads 1
  "$program" positions 2x3 --sample 18000 --seed 1 --format csv >sample.csv
  check uniform out sample.csv
  expect 0 run 2x3 --topology mobius --alike --goal '1 1 2/2 3 0' --format json --threads 1
  "$program" positions 2x3 --topology mobius --alike --goal '1 1 2/2 3 0' --sample 9000 --format csv >sample.csv
  check uniform out sample.csv
}

test_large_boards_are_sampled() {
  local format
  for format in text csv json; do
    "$program" positions 9x30 --goal first --sample 8 --format "$format" >sample
    expect 0 solvable --file sample --format json
    jq --slurp --exit-status 'length == 8 and all(.solvable and .board == "9x30")' out >/dev/null
  done
  refused "1000x1000" positions 1001x2 --sample 1
}

run_tests
