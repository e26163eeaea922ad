# Plugins that are built outside the tree, against the header for their authors alone.
load ../support

# build_plugin SOURCE NAME
build_plugin() {
  mkdir include
  cp "$SOURCE_DIR"/include/c_acc{,_backend}.h include
  succeeds cc -std=c11 -Wall -Wextra -Werror -shared -fPIC -fvisibility=hidden -I include "$1" \
    -o "libc_acc_backend_$2.so"
  export C_ACC_PLUGIN_PATH=/absent:$PWD
}

info() {
  "$BUILD_DIR/bin/c_acc" info
}

@test "the example passes the suite" {
  cp "$SOURCE_DIR/examples/plugin/tiny.c" .
  build_plugin tiny.c tiny
  succeeds exported_by libc_acc_backend_tiny.so
  prints_only '^c_acc_backend_entry$'
  succeeds info
  prints 'tiny: usable, with C_ACC_BACKEND=tiny'
  succeeds "$BUILD_DIR/tests/conformance" tiny
}

@test "a table from an older or a newer release works" {
  build_plugin "$BATS_TEST_DIRNAME/odd_table.c" odd
  for age in older newer; do
    ODD_TABLE=$age succeeds "$BUILD_DIR/tests/conformance" odd streams memory kernels native families
  done
}

@test "a table that cannot be used is named with the reason" {
  build_plugin "$BATS_TEST_DIRNAME/odd_table.c" odd
  export C_ACC_BACKEND=odd
  ODD_TABLE=abi refuses 'odd.so has plugin ABI version 2; this library needs 1' info
  ODD_TABLE="cut" refuses 'odd.so lacks the function fill' info
  ODD_TABLE=hole refuses 'odd.so lacks the function event_query' info
  ODD_TABLE=half refuses 'odd.so lacks the function graph_end' info
  ODD_TABLE=null refuses 'odd.so gives no table' info
  ODD_TABLE=empty refuses 'backend odd cannot be used: it has no device' info
  ODD_TABLE=unplugged refuses 'backend odd cannot be used: the cable is unplugged' info
}

@test "the suite skips a plugin without a device, and fails one that is broken" {
  local suite=$BUILD_DIR/tests/conformance status=0
  build_plugin "$BATS_TEST_DIRNAME/odd_table.c" odd
  ODD_TABLE=empty "$suite" odd || status=$?
  ((status == 77))
  for fault in abi hole null; do
    ODD_TABLE=$fault refuses 'failed: ' "$suite" odd
  done
  echo 'no library' >libc_acc_backend_cuda.so
  refuses 'its plugin does not load' "$suite" cuda
  refuses 'C_ACC_BACKEND is "misspelt"' "$suite" misspelt
}

@test "a file that is no plugin is named, and auto goes on without it" {
  hide_gpus
  echo 'int unrelated;' >unrelated.c
  build_plugin unrelated.c cuda
  echo 'no library' >libc_acc_backend_hip.so
  succeeds info
  prints_line '^host: in use$'
  prints "cuda: passed over: $PWD/libc_acc_backend_cuda.so has no c_acc_backend_entry"
  prints "hip: passed over: its plugin does not load: $PWD/libc_acc_backend_hip.so"
}

@test "more plugins than the limit are refused" {
  touch libc_acc_backend_{1..28}.so
  C_ACC_BACKEND=host C_ACC_PLUGIN_PATH=$PWD succeeds info
  touch libc_acc_backend_29.so
  C_ACC_PLUGIN_PATH=$PWD refuses 'found more than 32 backends' info
}
