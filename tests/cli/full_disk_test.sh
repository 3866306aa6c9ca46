# shellcheck shell=bash
# A file system that is really full: a small tmpfs, in a mount namespace that ends with this script.
if [[ -z ${IN_OWN_NAMESPACE-} ]]; then
  if ! unshare --map-root-user --mount mount -t tmpfs none /tmp 2>/dev/null; then
    echo "skipped: this machine allows no mount namespace"
    exit 77
  fi
  IN_OWN_NAMESPACE=1 exec unshare --map-root-user --mount bash "$0" "$@"
fi
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# mount_small SIZE
mount_small() {
  mkdir disk
  mount -t tmpfs -o "size=$1" none disk
}

test_the_run_fills_the_disk() {
  mount_small 64k
  expect 75 run 2x5 --work-dir disk/work --max-depth 32 --force
  has err disk/work
  mount -o remount,size=16m disk
  expect 0 run 2x5 --work-dir disk/work --format json
  matches_fresh_run 2x5
  umount disk
}

test_a_stop_for_space_prints_the_finished_depths() {
  expect 75 run 3x4 --work-dir work --disk-limit 1M --format json
  holds '.outcome == "stopped" and .histogram[0:4] == [1, 2, 4, 9]'
}

test_the_selftest_fits_a_small_disk() {
  mount_small 20m
  expect 0 selftest --work-dir disk
  umount disk
}

test_a_job_that_cannot_fit_is_refused() {
  mount_small 4m
  expect 0 plan 2x7 --work-dir disk/work
  has out "run would refuse it"
  refused "should fit" run 2x7 --work-dir disk/work
  has err "4194304 bytes"
  [[ -z $(ls -A disk) ]] || fail "the refusal left $(ls -A disk)"
  expect 0 run 2x7 --work-dir disk/work --max-depth "$(grep -oP -- '--max-depth \K\d+' err)"
  expect 75 run 2x7 --work-dir disk/work --force
  umount disk
}

test_a_run_leaves_a_tenth_unless_it_has_a_limit() {
  mount_small 4m
  local start
  for start in first second; do
    expect 75 run 2x7 --work-dir disk/work --compression fast --force
    has err --disk-limit
    (($(df -k --output=avail disk | tail -1) >= 400)) || fail "the $start start took the reserve"
  done
  expect 75 run 2x7 --work-dir disk/work --force --disk-limit 1G
  (($(df -k --output=avail disk | tail -1) < 400)) || fail "the limit did not free the reserve"
  umount disk
}

test_an_overlay_shares_the_space_beneath_it() {
  mount_small 4m
  mkdir merged disk/{lower,upper,scratch}
  if mount -t overlay none -o lowerdir=disk/lower,upperdir=disk/upper,workdir=disk/scratch merged; then
    expect 0 plan 2x3 --work-dir merged/work --work-dir disk/work --format json
    holds '.available_bytes + .reserve_bytes | . > 4e6 and . <= 4194304'
    umount merged
  fi
  umount disk
}

test_unknown_free_space_is_not_none() {
  mkdir disk
  mount -t ramfs none disk
  expect 0 plan 2x4 --work-dir disk/work --format json
  holds '.available_bytes == null and .estimates.fits'
  expect 0 plan 2x4 --work-dir disk/work --disk-limit 1M --format json
  holds '.available_bytes | . > 1000000 and . < 1048576'
  expect 0 run 2x4 --work-dir disk/work --format json
  matches_fresh_run 2x4
  umount disk
}

test_somebody_else_fills_the_disk() {
  mount_small 4m
  expect 0 run 2x5 --work-dir disk/work --max-depth 25
  cat /dev/zero >disk/filler 2>/dev/null || true
  expect 75 run 2x5 --work-dir disk/work --max-depth 32 --force
  expect 0 verify disk/work
  rm disk/filler
  expect 0 run 2x5 --work-dir disk/work --format json
  matches_fresh_run 2x5
  umount disk
}

run_tests
