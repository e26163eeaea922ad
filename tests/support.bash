# What all tests in bats use. CTest sets SOURCE_DIR, BUILD_DIR and BACKENDS, the plugins that were
# built. Each test runs in an empty folder of its own.

setup() {
  work=$(mktemp -d)
  cd "$work" || return
}

teardown() {
  cd / && rm -rf "$work"
}

fail() {
  printf '%s\n' "$@" >&2
  return 1
}

# These two run a command, and leave what it printed in $output.
succeeds() {
  output=$("$@" 2>&1) || fail "status $? from: $*" "$output"
}

# refuses CAUSE COMMAND...: it ends with status 1, so not by a crash, and names the cause.
refuses() {
  local status=0
  output=$("${@:2}" 2>&1) || status=$?
  ((status == 1)) || fail "status $status, and not 1, from: ${*:2}" "$output"
  prints "$1"
}

prints() {
  [[ $output == *"$1"* ]] || fail "wanted \"$1\" in:" "$output"
}

# Some line matches the extended regular expression, or none does.
prints_line() {
  grep -Eq -- "$1" <<<"$output" || fail "wanted a line like \"$1\" in:" "$output"
}

prints_no_line() {
  ! grep -E -- "$1" <<<"$output" >&2 || fail "wanted no line like \"$1\""
}

# There is output, and each line of it matches.
prints_only() {
  ! grep -Ev -- "$1" <<<"$output" >&2 || fail "wanted only lines like \"$1\""
}

has_backend() {
  [[ " $BACKENDS " == *" $1 "* ]]
}

needs_backend() {
  has_backend "$1" || skip "the $1 plugin was not built"
}

# Whether the backend has a device here. A broken plugin fails the test, even inside a condition.
has_device() {
  local status=0
  "$BUILD_DIR/tests/probe_backend" "$1" || status=$?
  ((status == 0 || status == 77)) || exit 1
  ((status == 0))
}

needs_program() {
  command -v "$1" >/dev/null || skip "it needs the program $1"
}

hide_gpus() {
  mkdir -p no_vendors
  export CUDA_VISIBLE_DEVICES=-1 HIP_VISIBLE_DEVICES=-1 OCL_ICD_VENDORS=$PWD/no_vendors
}

# The shared libraries that a binary links, and the symbols that it takes and offers.
linked_by() {
  readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

imported_by() {
  nm --dynamic --undefined-only "$1" | awk '$1 == "U" { print $2 }'
}

exported_by() {
  nm --dynamic --defined-only "$1" | awk '{ print $3 }' | sort
}

# The library calls nothing that ends the process or prints to stdout.
stays_silent_and_returns() {
  succeeds imported_by "$1"
  prints_no_line '^(_?exit|_Exit|abort|__assert_fail|(__)?printf(_chk)?|puts|stdout)@'
}
