# The manual is true to the code: its blocks compile, and those that are programs run.
load ../support

export C_ACC_BACKEND=test
libraries=(-L "$BUILD_DIR/lib" "-Wl,-rpath,$BUILD_DIR/lib" -lc_acc_dbcsr -lc_bsm -lc_smm -lc_acc -lm)

# extract LANGUAGE ENDING: writes each block to PAGE-LINE.ENDING.
extract() {
  find "$SOURCE_DIR/docs" "$SOURCE_DIR" -maxdepth 1 -name '*.md' -exec \
    awk -v language="$1" -v ending="$2" '
      $1 == "```" { block = "" }
      block { print >block }
      tolower($1) == "```" language { block = FILENAME "-" FNR "." ending; sub(".*/", "", block) }
    ' {} +
}

@test "the blocks of C" {
  extract c c
  local c=(cc -std=c11 -Wall -Werror -Wno-unused -I "$SOURCE_DIR/include")
  for block in *.c; do
    if grep -q '^int main(' "$block"; then
      succeeds "${c[@]}" "$block" "${libraries[@]}" -o "$block.program"
      succeeds "./$block.program"
    elif grep -q '^C_ACC_KERNEL' "$block"; then
      succeeds c++ -std=c++17 -fsyntax-only -DC_ACC_SHARED_BYTES=1 -I "$SOURCE_DIR/acc/kernel" \
        -include "$SOURCE_DIR/tests/plugin/emulation.hpp" -xc++ "$block"
    else
      succeeds "${c[@]}" -fsyntax-only -include c_smm.h -include c_acc_backend.h "$block"
    fi
  done
}

@test "the blocks of Fortran" {
  [[ -e $BUILD_DIR/lib/libc_acc_fortran.so ]] || skip "the Fortran modules were not built"
  extract fortran f90
  local fortran=("$FORTRAN" -I "$BUILD_DIR/bindings/fortran/c_acc_fortran_modules"
    -I "$BUILD_DIR/bindings/fortran/c_bsm_fortran_modules")
  for block in *.f90; do
    if grep -qi '^program ' "$block"; then
      succeeds "${fortran[@]}" "$block" -lc_{bsm,acc}_fortran "${libraries[@]}" -o "$block.program"
      succeeds "./$block.program"
    else
      succeeds "${fortran[@]}" -c "$block"
    fi
  done
}

@test "each variable that the libraries read is described" {
  succeeds grep -rhEo '"C_(ACC|SMM)_[A-Z_]+"' "$SOURCE_DIR"/{acc,smm}/base/settings.c \
    "$SOURCE_DIR/bindings/dbcsr/lifecycle.c"
  for name in ${output//\"/}; do
    grep -q "^| \`$name\` |" "$SOURCE_DIR/docs/settings.md" || fail "docs/settings.md lacks $name"
  done
}
