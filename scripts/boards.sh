# shellcheck shell=bash
# What the scripts about components share.

# Past this, `tilecensus components --method flood` refuses.
# shellcheck disable=SC2034
most_flooded_components=1000

# boards_up_to CELLS: a line "ROWSxCOLS TOPOLOGY" for every board and topology, the smallest first.
boards_up_to() {
  local cells rows topology
  for ((cells = 1; cells <= $1; cells++)); do
    for ((rows = 1; rows <= cells; rows++)); do
      if ((cells % rows == 0)); then
        for topology in plane cylinder torus mobius; do
          echo "${rows}x$((cells / rows)) $topology"
        done
      fi
    done
  done
}
