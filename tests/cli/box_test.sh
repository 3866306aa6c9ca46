# shellcheck shell=bash
# Boards in three dimensions, and the sequences of the OEIS that count first depths.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

export XDG_CACHE_HOME=/dev/null

test_the_first_depths_equal_the_published_ones() {
  local cell
  for cell in 1,1,1 2,2,2 1,2,2 1,1,2; do
    expect 0 run 3x3x3 --blank "$cell" --max-depth 8 --threads 1 --out "$cell"
    expect 0 compare "$cell/b-file.txt" "$published/3x3x3-blank-${cell//,/-}-to-16.csv"
  done
  expect 0 verify 1,2,2 --threads 1
  expect 0 run 6x6 --max-depth 12 --threads 1 --out flat
  expect 0 compare flat/b-file.txt "$published/6x6-to-21.csv"
}

test_a_box_is_resumed_verified_and_read_back() {
  expect 0 run 2x2x2 --blank 1,2,1 --work-dir work --max-depth 5 --threads 1
  expect 0 run --work-dir work --out result --threads 1
  has out "2x2x2 box, stm, goal 1 2/0 3/4 5/6 7"
  holds '.board == "2x2x2" and .blank == "1,2,1"' result/result.json
  expect 0 compare result "$published/2x4-cylinder.csv"
  expect 0 verify result --threads 1
  for file in antipodes.txt result.json; do
    expect 0 solve --file "result/$file" --format json --threads 1
    holds ".board == \"2x2x2\" and .distance == $(jq .radius result/result.json)"
  done
}

test_a_table_remembers_its_box() {
  expect 0 run 2x2x2 --save-table table --threads 1
  expect 0 solve '1 2/3 0/5 6/7 4' --table table
  has out "1 2/3 0/5 6/7 4: distance 1"
}

test_other_commands_take_a_box() {
  expect 0 solvable '2 1/3 4/5 6/7 0' --board 2x2x2 --format json
  holds '.board == "2x2x2" and .solvable == false'
  expect 0 components 3x3x3 --format json
  holds '.components == 2'
  expect 0 run 2x3x4 --blank all --max-depth 1 --format json
  holds '[.runs[] | .histogram[1]] | sort == [3, 4, 4, 5]'
}

test_bad_boxes_are_refused() {
  refused "1 to 64 cells" run 5x5x5 --max-depth 1
  refused "LAYERSxROWSxCOLUMNS" run 2x0x2
  refused "LAYER,ROW,COLUMN" run 2x2x2 --blank 1,1
  refused "does not wrap" run 2x2x2 --topology torus
  refused "no snail" run 2x2x2 --goal snail
}

run_tests
