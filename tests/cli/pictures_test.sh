#!/usr/bin/env bash
# The working of solvable and solve, as text and as SVG, and the picture of the antipodes.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

export XDG_CACHE_HOME=/dev/null

test_the_readme_has_the_picture_that_its_command_draws() {
  expect 0 solvable '1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0' --explain --svg loyd.svg
  has out 'N1 + N2 = 5       N1 + N2 = 4'
  has out '13 15 14  .       13 14 15  .'
  cmp loyd.svg "$published/../../docs/loyd.svg"
}

test_solve_shows_each_move_or_why_there_is_none() {
  expect 0 solve '1 2 3/0 4 5' --metric mtm --explain --svg moves.svg
  has out '1: tile 5'
  has out '. 4 5    4 5 .'
  has moves.svg 'A shortest solution, of length 1'
  expect 0 solve '2 1 3/4 5 0' --svg moves.svg
  has out 'N1 decides: it is odd here and even in the goal'
  has moves.svg Unsolvable
  expect 0 solve '2 1 3/4 5 0' --format json
  holds '.reason | contains("N1 = 1")'
  refused "--format text" solve '1 2/3 0' --explain --format csv
}

test_an_id_stays_text() {
  echo '{"id": "</text><script>&", "position": "1 2/0 3"}' >one.json
  expect 0 solvable --file one.json --svg one.svg
  has one.svg 'Id: &#60;/text&#62;&#60;script&#62;&#38;'
}

test_what_cannot_be_drawn_is_refused_before_any_answer() {
  expect 0 solvable '1 2/3 0' --svg mine.svg
  sed -i 's/white/pink/' mine.svg
  refused "was edited" solve '1 2/3 0' --svg mine.svg
  has mine.svg pink
  refused "does not exist" solvable '1 2/3 0' --svg nowhere/new.svg
  printf '1 2/3 0\n1 2/0 3\n' >two.txt
  refused "one position" solvable --file two.txt --svg new.svg
  seq -s ' ' 0 440 >large.txt
  refused "at most 400" solve --quick --file large.txt --svg new.svg
  expect 0 solvable --file large.txt --explain
}

test_out_draws_the_antipodes() {
  expect 0 run 2x3 --out result --threads 1
  has result/antipodes.svg 'Antipodes at distance 21: 1'
  expect 0 run 2x3 --out result --max-depth 3 --threads 1
  [[ ! -e result/antipodes.svg ]]
  echo mine >result/antipodes.svg
  refused antipodes.svg run 2x3 --out result
}

run_tests
