# shellcheck shell=bash
# What `run` prints and writes. The 3x3 figures are Alexander Reinefeld's (OEIS A089473).
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_table() {
  expect 0 run 3×3
  has out "   24  24,047   13.25%  ########################################"
  has out "total          181,440"
  has out "radius         31"
  has out "mean distance  21.972"
  has out "8 6 7/2 5 4/3 0 1"
  [[ $(ls) == $'err\nout' ]] || fail "a short run left files: $(ls)"
}

test_csv_and_bfile() {
  expect 0 run 2X2 --format csv
  printf '%s\n' depth,states 0,1 1,2 2,2 3,2 4,2 5,2 6,1 | diff - out
  expect 0 run 1x3 --format bfile
  printf '%s\n' "0 1" "1 1" "2 1" | diff - out
}

test_out_has_a_bfile_for_each_histogram() {
  expect 0 run 3x3 --format bfile --out one
  cmp out one/b-file.txt
  expect 0 compare one/b-file.txt "$published/3x3.csv"
  expect 0 run 1x3 --blank all --out all
  printf '%s\n' "0 1" "1 2" | diff - all/blank-1-2/b-file.txt
  [[ ! -e all/b-file.txt ]]
}

test_oeis_data_line() {
  expect 0 run 2x2 --format oeis --quiet
  diff out - <<<"1, 2, 2, 2, 2, 2, 1"
  [[ ! -s err ]]
  refused "one histogram" run 2x3 --blank all --format oeis

  # It ends with the last whole term within 260 characters.
  expect 0 run 2x5 --format oeis --quiet
  has err "of the 56 terms"
  grep '^[0-9]' "$published/2x5.csv" | cut -d, -f2 | paste -sd, | sed 's/,/, /g' | cut -c 1-261 |
    sed 's/,[^,]*$//' | diff - out
}

test_json() {
  expect 0 run 3x3 --format json --threads 1
  holds '.schema == 1 and .board == "3x3" and .complete and .states == 181440 and .radius == 31'
  holds '.antipodes == ["6 4 7/8 5 0/3 2 1", "8 6 7/2 5 4/3 0 1"] and .antipode_count == 2'
  holds '.histogram == (.histogram_by_blank | map(add)) and .histogram_by_blank[0][8] == 1'
  holds '.command == "tilecensus run 3x3 --format json --threads 1" and .threads == 1'
  holds '.commit != "" and .kernel != "" and .cpu_seconds > 0 and .peak_memory_bytes > 0'
}

test_one_cell() {
  expect 0 run 1x1 --format json --out folder
  holds '.histogram == [1] and .radius == 0 and .antipodes == ["0"]'
  lacks folder/histogram.svg nan
}

test_complete_only_after_an_empty_layer() {
  expect 0 run 2x2 --max-depth 6 --format json
  holds '.complete == false and .radius == null and .antipodes == [] and .states == 12'
  expect 0 run 2x2 --max-depth 6
  has out incomplete
  expect 0 run 2x2 --max-depth 7 --format json
  holds '.complete and .radius == 6'
}

test_progress_goes_to_standard_error() {
  expect 0 run 2x2 --format csv
  has err "depth   6"
  lacks err $'\r'
  expect 0 run 2x2 --quiet
  [[ ! -s err ]]
}

test_antipode_limit_keeps_the_true_count() {
  expect 0 run 3x3 --antipodes 1 --format json
  holds '.antipodes == ["6 4 7/8 5 0/3 2 1"] and .antipode_count == 2'
}

test_options_reach_the_search() {
  expect 0 run 2x4 --engine plain --format json
  holds '.kernel == "plain"'
  matches_fresh_run 2x4
  expect 0 run 3x3 --kernel portable --layout 1 --no-symmetry --compression small --memory 256M --format json
  holds '.kernel == "portable"'
  matches_fresh_run 3x3
  [[ $(jq .layout out) != "$(jq .layout fresh.json)" ]]
}

test_goals_and_metrics() {
  expect 0 run 3x3 --blank 2,2 --format json
  holds '.goal == "1 2 3/4 0 5/6 7 8" and .blank == "2,2" and .radius == 30'
  expect 0 run 3x3 --goal snail --format json
  holds '.goal == "1 2 3/8 0 4/7 6 5" and .radius == 30'
  expect 0 run 3x3 --metric mtm --format json
  holds '.metric == "mtm" and .radius == 24'
  expect 0 run 2x3 --topology cylinder --format json
  holds '.topology == "cylinder" and .states == 720'
}

test_graph() {
  printf '1 2\n2 3\n3 1\n' >triangle.txt
  expect 0 run --graph triangle.txt --format json
  holds '.board == null and .graph == [[1, 2], [1, 3], [2, 3]] and .histogram == [1, 2, 2, 1]'
}

test_every_blank() {
  expect 0 run 3x3 --blank all --format json --out folder --work-dir work
  holds '.diameter == 31 and (.runs | map([.blank, .radius])) == [["1,1", 31], ["1,2", 31], ["2,2", 30]]'
  holds '.diameter == 31' folder/result.json
  holds '.radius == 30' folder/blank-2-2/result.json
  holds '.radius == 30' work/blank-2-2/result.json
  expect 0 run 2x3 --blank all
  has out "diameter  21"
  expect 0 run 2x3 --blank all --max-depth 3 --format json
  holds '.diameter == null and .complete == false'
}

test_out_folder() {
  expect 0 run 2x3 --out new/folder --format csv
  diff out new/folder/histogram.csv
  holds '.radius == 21' new/folder/result.json
  echo "4 5 0/1 2 3" | diff - new/folder/antipodes.txt
  has new/folder/histogram.svg "log scale"

  expect 0 run 2x3 --out new/folder --max-depth 5
  [[ ! -e new/folder/antipodes.txt ]]
}

test_out_folder_is_checked_before_any_search() {
  mkdir -p folder/blank-2-2
  echo mine >folder/blank-2-2/histogram.csv
  refused "histogram.csv" run 3x3 --blank all --out folder
  [[ $(ls folder) == blank-2-2 ]]
  refused "memory" run 3x3 --memory 1K --out unused
  refused "another name" run 3x3 --out unused --save-table unused/result.json
  [[ ! -e unused ]]
}

test_out_folder_spares_foreign_files() {
  mkdir folder
  echo mine >folder/histogram.csv
  refused "histogram.csv" run 2x2 --out folder
  has folder/histogram.csv mine

  # A result alone vouches for nothing: a work folder has one too.
  expect 0 run 2x2 --work-dir work
  local name
  for name in histogram.csv histogram.svg antipodes.txt; do
    echo mine >"work/$name"
    refused "$name" run 2x2 --out work
    has "work/$name" mine
    rm "work/$name"
  done
  expect 0 run 2x2 --out work
}

test_any_folder_name_stays_text_in_json() {
  expect 0 run 2x2 --format json --out $'"é\\ \xff\n'
  holds '.command | contains("\"é\\ ")'
}

test_compare() {
  expect 0 run 2x3 --out whole
  expect 0 run 3x2 --max-depth 9 --out part
  expect 0 compare whole part/histogram.csv
  has out "0 to 9"
  sed 's/^7,12/7,13/' whole/histogram.csv >wrong.csv
  expect 3 compare wrong.csv whole/result.json
  has out "depth 7"
  echo "22,5" | cat whole/histogram.csv - >longer.csv
  expect 3 compare whole - <longer.csv
  has out "depth 22"
  jq '.histogram_by_blank[4] |= reverse' whole/result.json >moved.json
  expect 3 compare whole moved.json
  has out "depth 4: the totals agree"
  jq '.antipodes[0] = "1 2 3/4 0 5"' whole/result.json >other.json
  expect 3 compare whole other.json
  has out "not the antipodes"
  echo "no numbers" >prose.txt
  refused "prose.txt" compare whole prose.txt
  refused "both be standard input" compare - - <whole/histogram.csv
}

run_tests
