# shellcheck shell=bash
# No file of the user's is changed, and no result is lost for the sake of a file.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_a_file_that_took_the_place_of_ours_is_spared() {
  local name
  for name in out/{result.json,histogram.csv,b-file.txt,histogram.svg,antipodes.txt} work/{result.json,run.log}; do
    name=my-$name
    rm -rf my-out my-work
    expect 0 run 2x3 --max-depth 5 --out my-out --work-dir my-work
    echo "4 1 3/0 2 5" >"$name"
    refused "is not from an earlier run" run 2x3 --out my-out --work-dir my-work
    has "$name" "4 1 3/0 2 5"
  done
}

test_a_bfile_is_replaced_unless_it_was_added_to() {
  expect 0 run 2x3 --max-depth 5 --out both --work-dir both
  expect 0 run 2x3 --work-dir both
  expect 0 run 2x3 --out both
  has both/b-file.txt "21 1"
  echo "# my note" >>both/b-file.txt
  refused "b-file.txt' is not from an earlier run" run 2x3 --out both
  has both/b-file.txt "my note"
}

# spared_after_edit FILE SED_SCRIPT ARGUMENT...: a second run is refused, until the edit is undone.
spared_after_edit() {
  expect 0 run "${@:3}"
  cp "$1" original
  sed -i "$2" "$1"
  refused "$1' is not from an earlier run, or was edited" run "${@:3}"
  has "$1" "my note"
  cp original "$1"
  expect 0 run "${@:3}"
}

test_an_annotated_file_is_spared() {
  spared_after_edit plot/histogram.svg 's|</svg>|<text x="9" y="9">my note</text>&|' 2x3 --out plot
  spared_after_edit plot/histogram.svg 's|blank at|my note|' 2x3 --out plot --max-depth 5
  spared_after_edit one/result.json 's|"schema"|"note": "my note", &|' 2x3 --out one
  spared_after_edit work/result.json 's|"schema"|"note": "my note", &|' 2x3 --work-dir work
  spared_after_edit all/result.json 's|"radius"|"note": "my note", &|' 2x3 --out all --blank all

  sed -i 's|"schema"|"note": "my note", &|' all/blank-1-2/result.json
  expect 0 run 2x2 --out all
  has err "blank-1-2' holds the result of another run, and stays"
  has all/blank-1-2/result.json "my note"
}

test_any_edit_makes_a_file_the_users() {
  spared_after_edit one/result.json 's|"command": "|&my note |' 2x3 --out one
  spared_after_edit one/result.json '$ s|$| my note|' 2x3 --out one
  spared_after_edit work/result.json 's|"kernel": "|&my note |' 2x3 --work-dir work
  local name edit
  for name in result.json histogram.csv b-file.txt histogram.svg antipodes.txt; do
    # shellcheck disable=SC2016
    for edit in '$d' 's/$/\r/' '0,/1/ s/1/7/'; do
      cp "one/$name" original
      sed -i "$edit" "one/$name"
      refused "was edited" run 2x3 --out one
      cp original "one/$name"
    done
  done
  # A link is not the empty file that it stands for.
  expect 0 run 2x3 --out one --antipodes 0
  ln -sf nowhere one/antipodes.txt
  refused "was edited" run 2x3 --out one
}

test_a_huge_or_deep_result_is_refused_unparsed() {
  mkdir folder
  head -c 8000000 /dev/zero | tr '\0' '[' >folder/result.json
  grep -q __asan_init "$program" || ulimit -d 200000
  refused "result.json' is not from an earlier run" run 2x3 --out folder
  truncate -s 100G folder/result.json
  refused "result.json' is not from an earlier run" run 2x3 --out folder
}

test_results_without_hashes_are_set_aside() {
  local released=$published/../released/0.2
  cp -r "$released"/{out-2x3,finished-2x3} .
  echo "my note" | tee out-2x3/notes.txt >>out-2x3/histogram.csv
  expect 0 run 2x2 --out out-2x3 --quiet
  has err "kept in 'out-2x3/earlier'"
  has out-2x3/earlier/histogram.csv "my note"
  cmp out-2x3/earlier/result.json "$released/out-2x3/result.json"
  has out-2x3/histogram.svg "2x2 plane"
  has out-2x3/notes.txt "my note"

  mkdir finished-2x3/earlier
  expect 0 run --work-dir finished-2x3
  expect 0 run --work-dir finished-2x3
  has out "radius         21"
  diff -r finished-2x3/earlier-2/result.json "$released/finished-2x3/result.json"
  [[ ! -e finished-2x3/earlier-3 ]]
}

test_a_work_folder_that_was_its_own_out_is_set_aside_whole() {
  local released=$published/../released/0.2
  cp -r "$released/finished-2x3" both
  cp "$released"/out-2x3/* both
  expect 0 run --work-dir both --out both
  diff -r both/earlier "$released/out-2x3"
  has both/b-file.txt "21 1"
}

# outgrows ARGUMENT...: a search that cannot resume runs out of memory before depth 18.
outgrows() {
  expect 75 run 5x5 --max-depth 30 --threads 1 --memory 13M --format csv "$@"
}

test_a_stop_without_a_checkpoint_saves_its_depths() {
  expect 0 run 5x5 --max-depth 3 --out folder
  outgrows --out folder
  has err "'folder' has the depths"
  cmp out folder/histogram.csv
  holds '.complete == false and .outcome == "stopped" and (.histogram | length) > 10' folder/result.json
  has folder/histogram.svg Incomplete

  outgrows --out all --blank all
  holds '.complete == false and .runs[0].outcome == "stopped"' all/result.json
  holds '.histogram[1] == 2' all/blank-1-1/result.json
}

test_a_stop_destroys_no_better_result() {
  expect 0 run 5x5 --max-depth 18 --out deeper
  fingerprint deeper >before
  outgrows --out deeper
  fingerprint deeper | diff before -

  expect 0 run 2x3 --out other
  fingerprint other >before
  outgrows --out other
  has err "'other/5x5' has the depths"
  cmp out other/5x5/histogram.csv
  fingerprint other | grep -v 5x5 | diff before -
}

test_a_plot_is_known_after_its_run_has_gone_further() {
  local depth
  for depth in 5 21; do
    expect 0 run 2x3 --max-depth "$depth" --out "both-$depth" --work-dir "both-$depth"
    expect 0 run 2x3 --work-dir "both-$depth"
    expect 0 run 2x3 --out "both-$depth"
  done
}

test_links_are_neither_replaced_nor_followed() {
  local name
  for name in my-out/result.json my-out/histogram.csv my-work/result.json my-work/run.log; do
    rm -rf my-out my-work
    expect 0 run 2x3 --max-depth 5 --out my-out --work-dir my-work
    mv "$name" kept
    cp kept before
    ln -s ../kept "$name"
    refused "is not from an earlier run" run 2x3 --out my-out --work-dir my-work
    [[ -L $name ]]
    cmp kept before
  done
  ln -s nowhere table
  refused "not a distance table" run 2x3 --save-table table
}

test_a_draft_folder_of_the_users_is_spared() {
  local name
  for name in notes notes.new table; do
    rm -rf table.partial
    mkdir table.partial
    echo "a few words of my own" >"table.partial/$name"
    refused "in the way" run 2x3 --save-table table
    [[ $(ls -A table.partial) == "$name" ]]
  done
}

test_the_draft_of_a_killed_run_is_not_in_the_way() {
  mkdir folder
  # shellcheck disable=SC2016
  bash -c 'touch folder/{result.json,histogram.csv}{.$$,}.tmp && exec "$0" run 2x3 --out folder --quiet' "$program" >out
  holds .complete folder/result.json
}

test_names_that_clash_are_refused_before_the_search() {
  refused "another name" run 3x3 --save-table same --work-dir same
  refused "another name" run 3x3 --save-table same --out same/deeper
  refused "another name" run 3x3 --save-table table --work-dir table.partial
  refused "another name" run 3x3 --out folder --work-dir folder/histogram.csv
  refused "another name" run 3x3 --work-dir work --save-table ./work/run.log
  refused "the same name" run 3x3 --work-dir work --save-table work/checkpoint
}

test_out_holds_one_run() {
  expect 0 run 3x3 --blank all --out folder
  echo mine >folder/blank-2-2/notes.txt
  expect 0 run 2x3 --blank all --out folder
  [[ $(ls folder/blank-2-2) == notes.txt ]]
  expect 0 run 2x2 --out folder
  [[ ! -e folder/blank-1-1 ]]

  expect 0 run 2x3 --out folder/blank-1-1
  expect 0 run 2x2 --out folder --quiet
  has err "folder/blank-1-1' holds the result of another run"
  holds '.board == "2x3"' folder/blank-1-1/result.json
}

test_out_is_no_work_folder_of_another_board() {
  expect 0 run 2x3 --work-dir work
  refused "is the work folder of" run 2x2 --out work
}

test_out_is_no_work_folder_of_another_goal() {
  expect 0 run 2x3 --work-dir work
  refused "is the work folder of" run 2x3 --goal first --out work
  refused "is the work folder of" run 2x3 --blank all --out work
}

test_a_remembered_out_keeps_its_longer_list_of_antipodes() {
  expect 0 run 3x3 --work-dir work --out saved
  expect 0 run --work-dir work --antipodes 1
  (($(wc -l <saved/antipodes.txt) == 2))
}

test_every_blanks_folder_is_checked_first() {
  mkdir -p work/blank-1-2
  echo mine >work/blank-1-2/result.json
  refused "blank-1-2/result.json" run 2x3 --blank all --work-dir work
  [[ ! -e work/blank-1-1 ]]
}

test_antipodes_name_an_unusual_puzzle() {
  expect 0 run 2x3 --metric mtm --out folder
  has folder/antipodes.txt "# puzzle: 2x3 plane, mtm, goal 1 2 3/4 5 0"
  expect 0 run 2x3 --out folder
  lacks folder/antipodes.txt puzzle
}

test_the_result_is_printed_although_a_file_cannot_be_written() {
  local status=0
  (ulimit -f 1 && "$program" run 3x3 --out folder --format csv --quiet 2>&1) | cat >both || status=$?
  ((status != 0))
  has both "31,2"
  has both "cannot write"
}

test_the_result_is_saved_although_it_cannot_be_printed() {
  local status=0
  "$program" run 3x3 --out folder --quiet >/dev/full 2>err || status=$?
  ((status == 1))
  holds .complete folder/result.json
}

run_tests
