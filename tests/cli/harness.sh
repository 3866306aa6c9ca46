# shellcheck shell=bash
# A test script sources this, defines functions named test_*, and ends with run_tests. Each function runs in
# an empty folder of its own, and fails at its first failing command.
#
#   bash tests/cli/NAME_test.sh PROGRAM [TEST...]
set -euo pipefail

# Tests follow the progress of jobs that end within a second.
export TILECENSUS_PROGRESS_DELAY=0

program=$(realpath "$1")
chosen_tests=("${@:2}")
# shellcheck disable=SC2034
published=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../published")

fail() {
  echo "$*" >&2
  return 1
}

# expect STATUS ARGUMENT...: runs the program, with its output in the files `out` and `err`.
expect() {
  local status=0
  "$program" "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "'${*:2}' exited $status, not $1: $(tail -n 20 err)"
}

# has FILE TEXT
has() {
  grep -qF -- "$2" "$1" || fail "'$2' is not in $1: $(tail -n 20 "$1")"
}

lacks() {
  ! grep -qF -- "$2" "$1" || fail "'$2' is in $1: $(tail -n 20 "$1")"
}

# holds CONDITION [FILE]: of the JSON in FILE, by default the last output.
holds() {
  jq --exit-status "$1" "${2:-out}" >/dev/null || fail "'$1' does not hold of $(head -c 2000 "${2:-out}")"
}

# refused TEXT ARGUMENT...: bad usage, with no output but one line that has the text.
refused() {
  expect 2 "${@:2}"
  has err "$1"
  [[ ! -s out && $(wc -l <err) == 1 ]] || fail "'${*:2}' printed more than one line: $(cat out err)"
}

# matches_fresh_run ARGUMENT...: the last output has the counts of a run that nothing disturbed.
matches_fresh_run() {
  "$program" run "$@" --quiet --format json >fresh.json
  diff <(jq -c '.histogram_by_blank, .antipodes' out) <(jq -c '.histogram_by_blank, .antipodes' fresh.json)
}

# logged LOG COLUMN: prints the column's value for the last depth.
logged() {
  awk -v name="$2" '$1 == "depth" { for (i = 1; i <= NF; i++) if ($i == name) column = i } !/^#/ { value = $column } END { print value }' "$1"
}

# fingerprint FOLDER: changes if any file in it does.
fingerprint() {
  find "$1" -type f -exec cksum {} + | sort
}

end_background_jobs() {
  jobs -p | xargs -r kill -KILL 2>/dev/null || true
}

run_tests() {
  local name status failures=0
  if ((${#chosen_tests[@]} == 0)); then
    mapfile -t chosen_tests < <(compgen -A function test_)
  fi
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  set +e
  for name in "${chosen_tests[@]}"; do
    mkdir "$scratch/$name"
    (
      set -eE
      trap 'echo "at ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR
      trap end_background_jobs EXIT
      cd "$scratch/$name"
      "$name"
    )
    status=$?
    if ((status == 0)); then
      echo "ok      $name"
    else
      echo "FAILED  $name"
      failures=$((failures + 1))
    fi
  done
  ((failures == 0))
}
