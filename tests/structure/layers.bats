# Between the libraries, dependencies point down only: in what was built, and in the includes.
# folders.bats checks the same inside each library.
load ../support

lib=$BUILD_DIR/lib
system='^(libc|libpthread|libdl|ld-linux.*|ld64)\.so'

# The files, from the top of the tree, that the sources in a folder include by quotes.
included_by() {
  local file name folder
  grep -rE '^# *include "' "$SOURCE_DIR/$1" --include='*.[ch]' |
    while IFS='"' read -r file name _; do
      for folder in "${file%/*}" "$SOURCE_DIR"{,/include,/"$1"/*}; do
        [[ -f $folder/$name ]] && break
      done
      [[ $name != c_acc_primitives.h ]] || continue # the core offers it to every kernel
      if [[ -f $folder/$name ]]; then echo "$folder/$name"; else echo "$SOURCE_DIR/$name?"; fi
    done | sort -u | xargs -d '\n' realpath --canonicalize-missing --relative-to="$SOURCE_DIR" | sort -u
}

sources_with() {
  (cd "$SOURCE_DIR" && grep -rlE "$1" "${@:2}" --include='*.[ch]') || true
}

@test "the core links the C library alone" {
  succeeds linked_by "$lib/libc_acc.so"
  prints_only "$system|^libm\.so"
  succeeds imported_by "$lib/libc_acc.so"
  prints_only @GLIBC_
}

@test "a plugin takes nothing from the core or from smm" {
  for backend in $BACKENDS; do
    succeeds linked_by "$lib/libc_acc_backend_$backend.so"
    prints_no_line '^libc_(acc|smm)'
    succeeds imported_by "$lib/libc_acc_backend_$backend.so"
    prints_no_line '^c_(acc|smm)_'
  done
}

@test "smm links the core, and no vendor's library or MPI" {
  succeeds linked_by "$lib/libc_smm.so"
  prints_line '^libc_acc\.so'
  prints_only "$system|^lib(c_acc|m|g?omp|xsmm.*)\.so"
  succeeds imported_by "$lib/libc_smm.so"
  prints_only '^c_acc_|@(GLIBC|G?OMP|VERSION)|^libxsmm_'
}

@test "bsm links smm, and no vendor's library or MPI" {
  succeeds linked_by "$lib/libc_bsm.so"
  prints_line '^libc_smm\.so'
  prints_only "$system|^lib(c_acc|c_smm|m|g?omp|xsmm.*|lzma)\.so"
  succeeds imported_by "$lib/libc_bsm.so"
  prints_only '^c_(acc|smm)_|@(GLIBC|G?OMP|VERSION|XZ_)|^libxsmm_'
}

@test "the layer above smm links no vendor's library or MPI" {
  for binary in "$lib"/libc_acc_{dbcsr,fortran}.so "$BUILD_DIR/bin/c_acc"; do
    [[ -e $binary || $binary == *dbcsr.so ]] || continue
    succeeds linked_by "$binary"
    prints_line '^libc_smm\.so'
    prints_no_line '^lib(cu|nv|amd|hip|OpenCL|mpi|c_acc_backend)'
  done
}

@test "the core and the plugins share only the public headers and the common helpers" {
  for folder in acc backends; do
    succeeds included_by $folder
    prints_only "^($folder/|common/|include/c_acc(_backend)?\.h$)"
  done
}

@test "smm, the bindings and the examples are clients of the public API" {
  succeeds included_by smm
  prints_only '^(smm/|common/|include/c_(acc|smm)\.h$)'
  succeeds included_by bindings
  prints_only '^(bindings/|common/|include/c_(acc|smm|bsm)\.h$)'
  succeeds included_by examples
  prints_only '^(examples|include)/|[.]inc[?]$' # the build writes those
  succeeds included_by tune
  prints_only '^(tune/|smm/|common/|include/c_(acc|smm|bsm)\.h$)'
}

@test "bsm takes only the kernels' headers from the inside of smm" {
  succeeds included_by bsm
  prints_only '^(bsm/|common/|smm/kernels/.*\.h$|include/c_(acc|smm|bsm|bsm_mpi|bsm_transport)\.h$)'
}

@test "the matrix functions are clients of the public API" {
  succeeds included_by bsm/functions
  prints_only '^(bsm/functions/|common/|include/c_(acc|smm|bsm)\.h$)'
}

@test "libc_bsm_mpi is a client of the public API" {
  succeeds included_by bsm/mpi
  prints_only '^(bsm/mpi/|common/|include/)'
}

@test "the matrix functions take no matrix across the bus" {
  succeeds sources_with 'c_bsm_(get|set|view|read|write|block_norms)' bsm/functions
  prints_no_line .
}

@test "the common helpers know no library's inside" {
  succeeds included_by common
  prints_only '^(common|include)/'
}

@test "only a plugin includes its vendor's headers, and only libc_bsm_mpi those of MPI" {
  succeeds sources_with 'include <(cu|nvrtc|hip/|CL/|mpi)' include acc backends smm bsm bindings
  prints_only '^(backends/(cuda|hip|opencl)|bsm/mpi)/'
}

@test "neither smm nor bsm asks for a plugin's name" {
  succeeds sources_with 'c_acc_backend_|(info\.|info->)backend\b' smm bsm
  prints_no_line .
}

@test "each library reads the environment in one file" {
  succeeds sources_with '\b(secure_)?getenv\(' acc backends bindings common smm bsm
  # A plugin cannot use the first.
  prints_only '^(common/environment|backends/(host/settings|opencl/presence))\.c$'
  succeeds sources_with 'include "common/environment\.h"' acc backends bindings smm bsm
  prints_only '^([a-z]+/base/settings|bindings/(dbcsr/lifecycle|relay/settings))\.c$'
}
