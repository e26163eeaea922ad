# The libraries export what their headers declare and nothing else, which could clash with a client.
load ../support

lib=$BUILD_DIR/lib

declared_in() {
  cat "${@/#/$SOURCE_DIR/}" | grep -Pzo '(?m)^C_ACC_API [^(]*\b\K\w+(?=\()' | tr '\0' '\n' | sort
}

# exports_all_of LIBRARY PATTERN HEADER...
exports_all_of() {
  succeeds exported_by "$lib/$1"
  prints_only "$2"
  diff <(declared_in "${@:3}") - <<<"$output"
}

@test "libc_acc exports c_acc.h" {
  exports_all_of libc_acc.so '^c_acc_' include/c_acc.h
}

@test "libc_smm exports c_smm.h" {
  exports_all_of libc_smm.so '^c_smm_' include/c_smm.h
}

@test "libc_bsm exports c_bsm.h and c_bsm_transport.h" {
  exports_all_of libc_bsm.so '^c_bsm_' include/c_bsm{,_transport}.h
}

@test "libc_bsm_mpi exports c_bsm_mpi.h" {
  [[ -e $lib/libc_bsm_mpi.so ]] || skip "c_acc has no MPI"
  exports_all_of libc_bsm_mpi.so '^c_bsm_mpi_' include/c_bsm_mpi.h
}

@test "the adapter exports DBCSR's interface" {
  exports_all_of libc_acc_dbcsr.so '^(c_dbcsr_acc_|libsmm_acc_|c_calculate_norms$)' bindings/dbcsr/dbcsr.h
}

@test "a plugin exports its entry" {
  for backend in $BACKENDS; do
    exports_all_of "libc_acc_backend_$backend.so" '^c_acc_backend_entry$' include/c_acc_backend.h
  done
}

@test "the Fortran libraries export only names of their own modules" {
  [[ -e $lib/libc_acc_fortran.so ]] || skip "the Fortran modules were not built"
  succeeds exported_by "$lib/libc_acc_fortran.so"
  prints_only '^_*c_(acc|smm)_'
  succeeds exported_by "$lib/libc_bsm_fortran.so"
  prints_only '^_*c_bsm_'
}

# libc_smm and libc_bsm hold libxsmm, which has such calls. install/options.bats checks them without.
@test "no library can exit, abort or write to standard output" {
  for library in "$lib"/libc_acc{,_dbcsr,_backend_*}.so; do
    stays_silent_and_returns "$library"
  done
}

# The loader takes an empty or a relative entry for the working directory.
@test "no binary looks for libraries in the working directory" {
  succeeds readelf --dynamic "$lib"/*.so "$BUILD_DIR/bin/c_acc"
  output=$(sed -n 's/.*R\(UN\)\?PATH).*\[\(.*\)\]/\2/p' <<<"$output" | tr : '\n' | sort -u)
  prints_only '^(/|[$]ORIGIN)'
}
