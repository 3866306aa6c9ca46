# shellcheck shell=bash
# Puzzles of more than 16 cells: what answers them, and what refuses them.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# ring VERTICES: prints its edges.
ring() {
  paste <(seq "$1") <(seq 2 "$1" && echo 1)
}

test_the_first_depths_equal_the_published_ones() {
  expect 0 run 5x5 --max-depth 14 --format json --out result
  holds '.outcome == "depth_reached" and .kernel == "plain" and (.histogram | length) == 15'
  expect 0 compare result "$published/5x5-to-24.csv"
  [[ ! -e tilecensus-5x5 ]]
}

test_the_plain_engine_equals_the_block_engine() {
  expect 0 run 4x4 --max-depth 8 --metric mtm --engine plain --format json
  matches_fresh_run 4x4 --max-depth 8 --metric mtm
  for topology in plane cylinder torus mobius; do
    expect 0 run 3x5 --max-depth 9 --topology "$topology" --engine plain --format json
    matches_fresh_run 3x5 --max-depth 9 --topology "$topology"
  done
}

test_18_cells_are_searched_on_disk_and_resumed() {
  expect 0 run 3x6 --max-depth 8 --work-dir work
  expect 0 status work --format json
  holds '.board == "3x6" and (.histogram | length) == 9'
  expect 0 verify work
  expect 0 run --work-dir work --max-depth 12 --format json
  matches_fresh_run 3x6 --max-depth 12 --engine plain
}

test_18_cells_are_listed() {
  expect 0 positions 2x9 --depth 9
  sort -u out >listed.txt
  expect 0 run 2x9 --max-depth 9 --engine plain --format json
  holds ".histogram[9] == $(wc -l <listed.txt)"
  expect 0 solve "$(head -n 1 listed.txt)"
  has out "distance 9"
}

test_a_shallow_search_of_18_cells_needs_little_memory() {
  refused "needs at least" run 3x6 --max-depth 3 --compression smallest --work-dir work --force --memory 60M
  expect 0 run 3x6 --max-depth 3 --compression smallest --work-dir work --force --memory "$(grep -oP 'at least \K\w+' err)"
  expect 0 plan 3x6 --max-depth 25 --work-dir other --format json
  holds '.estimates | .peak_memory_bytes < 1e9 and .peak_disk_bytes < 2.5e8'
}

test_18_cells_are_planned() {
  expect 0 plan 3x6 --ranks 16 --memory 6G --format json
  # Scaled from 4x4 by the positions, the peak is 47 TB under smallest. A rank holds its own part and what it receives.
  holds '.component_states == 3201186852864000 and (.estimates.fits | not)'
  holds '.estimates | .peak_memory_bytes <= 6 * 1073741824 and .smallest.peak_disk_bytes > 47e12 / 16 and .smallest.peak_disk_bytes < 47e12 / 8'
}

test_few_positions_need_no_maximum_depth() {
  expect 0 run 5x5 --alike --goal "1 2 3 $(printf '4 %.0s' {1..21})0" --threads 1 --format json
  holds '.complete and .states == 25 * 24 * 23 * 22'
  expect 0 run 1x30 --format json
  holds '.radius == 29'
  refused "--max-depth" run 5x5 --alike --goal "1 2 3 4 5 6 $(printf '7 %.0s' {1..18})0" --memory 100M
}

test_each_blank_cell() {
  expect 0 run 6x6 --max-depth 4 --blank all --format json
  holds '(.runs | length) == 6'
}

test_a_graph_of_64_vertices() {
  ring 64 >ring.txt
  expect 0 run --graph ring.txt --max-depth 50 --format json
  holds '.states == 101'
  # 62!
  expect 0 components --graph ring.txt --format json
  holds '.agrees and .component_size == 4032 and (.components | test("^31469973260387937525[0-9]{52}0{14}$"))'
  ring 65 >ring.txt
  refused "1 to 64" run --graph ring.txt --max-depth 5
}

test_the_memory_budget_ends_a_search_with_its_finished_depths() {
  expect 75 run 5x5 --max-depth 24 --memory 13M --format csv --quiet
  has err "memory budget"
  lacks err "--work-dir"
  has out "12,24098"
  mv out partial.csv
  expect 0 compare partial.csv "$published/5x5-to-24.csv"
}

test_components_are_counted_exactly() {
  expect 0 components 5x5
  has out "positions       15,511,210,043,330,985,984,000,000"
  has out "size of each    7,755,605,021,665,492,992,000,000"
  has out "method          group"
  expect 0 components 3x6 --format json
  holds '.components == 2 and .component_size == "3201186852864000" and (.representatives | length) == 2'
  expect 0 components 8x8 --topology mobius --format json
  holds '.agrees and .components == 1 and .component_size == .positions'
  expect 0 components 1x30 --format json
  holds '.agrees and .components == "8841761993739701954543616000000"'
}

test_solvable_takes_a_large_wrapped_board() {
  expect 0 solvable "2 1 $(seq -s ' ' 3 35) 0" --topology torus --format json
  holds '.solvable == false'
  expect 0 solvable "2 1 $(seq -s ' ' 3 24) 0" --topology torus --format json
  holds '.solvable'
}

test_each_command_names_its_own_limit() {
  refused "25 cells, and the limit is 18 cells: 'run --max-depth" run 5x5 --out result
  refused "more than 64 cells" run 9x9 --max-depth 3
  refused "the limit is 18" run 5x5 --max-depth 3 --engine block
  refused "no work folder" run 5x5 --max-depth 3 --work-dir work
  refused "--save-table takes" run 3x6 --save-table table
  refused "18 cells" plan 5x5 --max-depth 10
  refused "18 cells" positions 4x5 --depth 3
  refused "16 cells with alike tiles" run 3x6 --alike --goal "1 1 $(seq -s ' ' 3 17) 0"
  refused "is free for" run 2x9 --work-dir work
  refused "use the method group" components 5x5 --method flood
  refused "use the method group" components 3x6 --method blocks
  refused "with alike tiles" components 3x6 --alike --goal "1 1 $(seq -s ' ' 3 17) 0"
  refused "solver's limit" solve "$(seq -s ' ' 1 24) 0" --metric mtm
  refused "solver's limit" solve "$(seq -s ' ' 1 24) 0" --topology torus
  ring 17 >ring.txt
  refused "solver's limit" solve "$(seq -s ' ' 1 16) 0" --graph ring.txt
  [[ ! -e result && ! -e work && ! -e table ]]
}

test_options_of_the_block_engine_get_a_warning() {
  expect 0 run 5x5 --max-depth 3 --layout 3
  has err "those options do nothing"
  expect 0 run 5x5 --max-depth 3
  lacks err "those options do nothing"
}

run_tests
