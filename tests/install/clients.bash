# Builds of c_acc, and of clients outside its tree.
# shellcheck disable=SC2154 # support.bash sets $output

export C_ACC_BACKEND=host C_ACC_PLUGIN_PATH=

# build_c_acc FOLDER [OPTION...]: unoptimised, and without tests, for speed. Leaves the summary.
build_c_acc() {
  succeeds cmake -S "$SOURCE_DIR" -B "$1" -DCMAKE_BUILD_TYPE=None -DC_ACC_WERROR="$WERROR" \
    -DC_ACC_BUILD_TESTS=OFF "${@:2}"
  local summary=$output
  succeeds cmake --build "$1" --parallel 2
  output=$summary
}

# multiplies PROGRAM [BACKEND]
multiplies() {
  C_ACC_BACKEND=${2:-host} succeeds "$1"
  prints_only "^${2:-host}: 47 69 63 93$"
}

# install_and_move BUILD: the prefix ends up as ./moved.
install_and_move() {
  succeeds cmake --install "$1" --prefix "$PWD/installed"
  mv installed moved
}

# Each of these takes a prefix, and leaves the program ./client.
serves_find_package() {
  cp -r "$BATS_TEST_DIRNAME/client" sources
  succeeds cmake -S sources -B by_cmake -DCMAKE_PREFIX_PATH="$1"
  succeeds cmake --build by_cmake
  multiplies by_cmake/client
  multiplies by_cmake/whole
  succeeds by_cmake/adapter
  if [[ -n $(find "$1" -name c_acc.mod) ]]; then
    succeeds by_cmake/fortran_client
    prints ' 1 2 3'
    succeeds by_cmake/fortran_whole
    prints '  7 10 15 22'
  fi
  cp by_cmake/client .
}

serves_pkg_config() {
  PKG_CONFIG_PATH=$(find "$1" -name pkgconfig)
  export PKG_CONFIG_PATH
  link_by_pkg_config cc client.c c_smm client
  multiplies ./client
  link_by_pkg_config cc whole.c c_bsm whole
  multiplies ./whole
  link_by_pkg_config cc adapter.c c_acc_dbcsr adapter
  succeeds ./adapter
  if [[ -n $(find "$1" -name c_acc.mod) ]]; then
    link_by_pkg_config "$FORTRAN" client.f90 c_acc_fortran fortran_client
    succeeds ./fortran_client
    prints ' 1 2 3'
    link_by_pkg_config "$FORTRAN" whole.f90 c_bsm_fortran fortran_whole
    succeeds ./fortran_whole
    prints '  7 10 15 22'
  fi
}

# link_by_pkg_config COMPILER SOURCE PACKAGE PROGRAM
link_by_pkg_config() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs "$3")
  succeeds "$1" "$BATS_TEST_DIRNAME/client/$2" "${flags[@]}" -o "$4" \
    -Wl,-rpath,"$(pkg-config --variable=libdir "$3")"
}
