#!/usr/bin/env bash
# run --save-table, solve, and the cache of tables.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# One of the two hardest positions, 31 moves from the goal (Alexander Reinefeld, 1993; OEIS A089473).
hardest='8 6 7/2 5 4/3 0 1'
# The cache must not reach the user's own.
export HOME=/dev/null
unset XDG_CACHE_HOME

# spoil FILE OFFSET
spoil() {
  printf 'spoilt' | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

test_answers() {
  export XDG_CACHE_HOME=$PWD/cache
  expect 0 solve "$hardest" --format json
  holds '.distance == 31 and (.tiles | length) == 31 and .solvable'
  expect 0 solve '1 2 3/4 5 6/7 8 0' --format json
  holds '.distance == 0 and .tiles == []'
  expect 0 solve '2 1 3/4 5 6/7 8 0' --format json
  holds '.distance == null and .solvable == false'
  expect 0 solve '1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0'
  has out unsolvable

  printf '1 2/0 3\n\n1 2 3/0 4 5\n' | expect 0 solve --file - --format json
  [[ $(jq -c .tiles out | paste -s) == $'[3]\t[4,5]' ]] || fail "$(cat out)"
}

test_letters() {
  export XDG_CACHE_HOME=$PWD/cache
  expect 0 solve '0 2 3/1 4 5'
  has out "Tiles: 1 4 5"
  has out "Moves (the tile's direction): U L L"
  expect 0 solve '0 2 3/1 4 5' --notation blank
  has out "Moves (the blank's direction): D R R"
  expect 0 solve '0 2 3/1 4 5' --metric mtm --format json
  holds '.distance == 2 and .tiles == [1, 5] and .moves == "U L2"'
  expect 0 solve '1 2 3/0 5 4' --topology cylinder --format json
  holds '.moves == "R"'
  expect 0 solve '0 2 3/4 5 1' --topology mobius --format json
  holds '.moves == "R"'
  expect 0 solve '1 0/3 4/5 2' --topology torus --format json
  holds '.moves == "D"'
  printf '1 2\n2 3\n3 4\n1 3\n' >graph.txt
  expect 0 solve '0 2 1 3' --graph graph.txt --format json
  holds '.tiles == [1, 3] and .moves == null'
  mv out answer
  expect 0 solve --file answer --format json
  holds '.tiles == [1, 3]'
}

test_json_states_what_the_options_leave_out() {
  export XDG_CACHE_HOME=$PWD/cache
  local option
  for option in --goal='2 1 3/4 5 0' --metric=mtm --topology=cylinder; do
    expect 0 run 2x3 "$option" --out result
    expect 0 solve --file result/result.json --format json
    holds ".distance == $(jq .radius result/result.json)"
  done
  local own='{"start": [1, 2, 3, 0], "goal": [2, 1, 3, 0]}'
  expect 0 solvable "$own" --format json
  holds '.solvable == false'
  expect 0 solvable "$own" --goal last --format json
  holds .solvable

  expect 0 run 2x3 --blank all --out blanks
  refused 'more than one goal: give --goal' solve --file blanks/result.json
  printf '1 2\n2 3\n3 4\n' >graph.txt
  expect 0 run --graph graph.txt --out line
  refused 'give --graph' solvable --file line/result.json
  expect 0 solve --file line/result.json --graph line/result.json --format json
  holds '.distance == 3'
}

test_a_table_knows_its_puzzle() {
  expect 0 run 2x3 --metric mtm --goal first --save-table table
  [[ ! -e table.partial ]]
  expect 0 solve '1 2 0/3 4 5' --table table --format json
  holds '.distance == 1 and .metric == "mtm"'
  expect 0 solve 1 2 0 3 4 5 --table table --metric mtm --goal first --board 2x3 --topology plane
  refused 'the table is for 2x3' solve "$hardest" --table table
  refused 'the table is for 2x3' solve '1 2/0 3/4 5' --table table
  local option
  for option in --metric=stm --goal=last --topology=torus --board=3x2; do
    refused 'another puzzle' solve 1 2 0 3 4 5 --table table "$option"
  done
}

test_refusals() {
  refused 'maximum depth' run 3x3 --max-depth 40 --save-table table
  refused '--engine plain' run 3x3 --engine plain --save-table table
  refused 'one goal' run 3x3 --blank all --save-table table
  refused 'there is no table' solve "$hardest" --table table
  echo precious >notes.txt
  refused 'not a distance table' run 3x3 --save-table notes.txt
  refused 'not a distance table' run 3x3 --save-table .
  refused 'not a distance table' solve "$hardest" --table notes.txt
  has notes.txt precious
  mkdir table.partial
  mv notes.txt table.partial
  refused 'in the way' run 3x3 --save-table table
  expect 0 run 3x3 --max-depth 5 --work-dir work
  refused 'without this table' run 3x3 --work-dir work --save-table other
  [[ ! -e other && ! -e other.partial ]]
}

test_damage_is_named() {
  expect 0 run 2x3 --save-table table
  spoil table $(($(wc -c <table) - 20))
  expect 1 solve '4 5 0/1 2 3' --table table
  has err 'is damaged'
  expect 0 run 2x3 --save-table table
  expect 0 solve '4 5 0/1 2 3' --table table
}

test_a_stopped_run_resumes_its_table() {
  expect 0 run 2x5 --save-table fresh
  local limit
  for limit in 266K 296K; do
    expect 75 run 2x5 --work-dir work --save-table table --disk-limit "$limit"
    [[ ! -e table && -e table.partial/notes ]]
  done
  expect 0 status work
  has out "table', unfinished"
  refused "to give the table up" run 2x5 --work-dir work --max-depth 50
  expect 0 run --work-dir work --disk-limit none
  has err "goes on saving the table"
  cmp table fresh
  [[ ! -e table.partial ]]
  expect 0 run 2x5 --work-dir work --save-table table
}

test_a_stopped_table_is_kept_from_other_runs_and_moves_with_its_own() {
  expect 0 run 3x3 --save-table fresh
  expect 75 run 3x3 --work-dir here/one --work-dir here/two --save-table here/table --disk-limit 60K
  refused "belongs to the run in" run 3x3 --save-table here/table
  refused "belongs to the run in" run 2x3 --save-table here/table --work-dir mistyped
  cp -a here copy
  mv copy/one copy/first
  expect 0 run --work-dir copy/two --work-dir copy/first --disk-limit none
  cmp copy/table fresh
  mv here moved
  expect 0 run --work-dir moved/one --work-dir moved/two --disk-limit none
  cmp moved/table fresh

  spoil moved/table 9000
  expect 1 run 3x3 --work-dir moved/one --work-dir moved/two --save-table moved/table
  has err "is damaged"
}

test_a_listed_table_keeps_to_the_memory() {
  echo 1-2 2-3 3-4 4-5 6-7 7-8 8-9 9-10 1-6 2-7 3-8 4-9 5-10 10-11 11-12 12-13 >graph.txt
  refused "memory" run --graph graph.txt --save-table table --work-dir work --memory 30M
  [[ ! -e work && ! -e table.partial ]]
}

test_the_cache_is_built_once_and_mended() {
  export XDG_CACHE_HOME=$PWD/cache
  local user table=cache/tilecensus/tilecensus-3x3.table
  for user in 1 2 3 4; do
    "$program" solve "$hardest" >"out$user" 2>>notes &
  done
  wait
  [[ $(cat out? | grep -c 'distance 31') == 4 && $(grep -c "building the table" notes) == 1 ]] || fail "$(cat out? notes)"

  cp "$table" sound
  local offset
  for offset in 40 1000; do
    spoil "$table" "$offset"
    expect 0 solve "$hardest"
    has out 'distance 31'
    cmp "$table" sound
  done
}

test_the_goal_with_the_blank_first_is_suggested() {
  local command korf='14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3'
  for command in solve solvable; do
    expect 0 "$command" "$korf"
    has err 'line 1 is unsolvable for the default goal, which has the blank last, but solvable for --goal first'
    expect 0 "$command" "$korf" --goal last
    lacks err first
    expect 0 "$command" "{\"start\": [${korf// /,}], \"goal\": \"last\"}"
    lacks err first
    expect 0 "$command" '2 1 3/4 5 6/7 8 0'
    lacks err first
  done
}

test_a_late_fault_leaves_no_answer() {
  { yes '1 2/0 3' | head -n 5000 || true; } >many
  echo '1 2/0 2' | cat many - >malformed
  refused 'line 5001' solve --file malformed --format csv
  refused 'line 5001' solvable --file malformed
  seq -s ' ' 0 35 | cat many - >large
  refused 'limit is' solve --file large --format csv
}

test_a_stop_holds_while_nobody_reads_or_writes() {
  { yes '1 2/0 3' | head -n 5000 || true; } >many
  expect 0 run 2x2 --save-table table
  mkfifo pipe
  local words status
  for words in solvable solve 'solve --quick' 'solve --table table'; do
    status=0
    # shellcheck disable=SC2086
    "$program" $words --file many --time-limit 0.1s 1<>pipe 2>err || status=$?
    ((status == 75)) || fail "$words exited $status: $(cat err)"
    # shellcheck disable=SC2086
    expect 75 $words --file - --time-limit 0.1s 0<>pipe
  done
}

# In a mount namespace of its own, where that is allowed.
test_small_disks_and_disks_of_no_size() {
  mkdir small sizeless
  unshare -rm mount -t ramfs none sizeless 2>/dev/null || return 0
  printf '%s\n' start,goal '0 9 8 7 6/5 4 3 2 1,'{'1 2 3 4 5/6 7 8 9 0','1 2 3 4 5/6 7 0 8 9','0 1 2 3 4/5 6 7 8 9'} \
    '0 9 8 7 6/5 4 3 1 2,'{'1 2 3 4 5/6 7 8 9 0','1 2 3 4 5/6 7 0 8 9','0 1 2 3 4/5 6 7 8 9'} >pairs.csv
  # shellcheck disable=SC2016
  unshare -rm bash -ec 'mount -t ramfs none sizeless; mount -t tmpfs -o size=560K none small
    "$0" run 3x3 --save-table sizeless/table --quiet
    XDG_CACHE_HOME=$PWD/small "$0" solve --file pairs.csv
    ls small/tilecensus >kept' "$program" >out 2>err
  [[ $(grep -c building err) == 3 && $(wc -l <kept) == 2 ]] || fail "$(cat err kept)"
}

test_an_unwritable_cache() {
  touch cache
  mkdir temporary
  XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD/temporary expect 0 solve "$hardest"
  has out 'distance 31'
  has err 'cannot be cached'
  rmdir temporary
}

run_tests
