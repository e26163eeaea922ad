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

# runs BLOCK COMMAND...: beside the data that docs/density.md uses. Each block of that page must give
# the band energy that tests/bsm/data/README.md has, and write the density matrix.
runs() {
  ln -sf "$SOURCE_DIR"/tests/bsm/data/h2o2* .
  rm -f P.mtx
  succeeds "${@:2}"
  [[ $1 == density.md-* ]] || return 0
  prints_line '^band energy -5\.72859(749|750)'
  succeeds head -n 1 P.mtx
  prints '%%MatrixMarket matrix coordinate real symmetric'
}

@test "the blocks of C" {
  extract c c
  local c=(cc -std=c11 -Wall -Werror -Wno-unused -I "$SOURCE_DIR/include")
  for block in *.c; do
    if grep -q '^int main(' "$block"; then
      succeeds "${c[@]}" "$block" "${libraries[@]}" -o "$block.program"
      runs "$block" "./$block.program"
    elif grep -q '^C_ACC_KERNEL' "$block"; then
      succeeds c++ -std=c++17 -fsyntax-only -DC_ACC_SHARED_BYTES=1 -I "$SOURCE_DIR/acc/kernel" \
        -include "$SOURCE_DIR/tests/plugin/emulation.hpp" -xc++ "$block"
    else
      # A block with a statement at its margin is the body of a function.
      if grep -qE '^(if|for) \(' "$block"; then
        sed -i -e '1i void body(void) {' -e '$a }' "$block"
      fi
      succeeds "${c[@]}" -fsyntax-only -include{stdio,c_bsm,c_acc_backend}.h "$block"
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
      runs "$block" "./$block.program"
    else
      succeeds "${fortran[@]}" -c "$block"
    fi
  done
}

# The other pages' commands install, build or measure, and tests/python runs their blocks of Python.
@test "the commands that find a density matrix" {
  extract sh sh
  for block in density.md-*.sh; do
    runs "$block" env PATH="$BUILD_DIR/bin:$PATH" sh -e "$block"
  done
}

@test "the Python that finds a density matrix" {
  local python found=
  for python in python3 /usr/bin/python3; do
    if "$python" -c 'import numpy' 2>/dev/null; then found=$python; fi
  done
  [[ $found ]] || skip "it needs Python with NumPy"
  extract python py
  for block in density.md-*.py; do
    runs "$block" env PYTHONPATH="$SOURCE_DIR/bindings/python" C_ACC_LIBRARY_DIR="$BUILD_DIR/lib" \
      "$found" -B "$block"
  done
}

@test "each variable that the libraries read is described" {
  succeeds grep -rhEo '"C_(ACC|SMM|BSM)_[A-Z_]+"' "$SOURCE_DIR"/{acc,smm,bsm}/base/settings.c \
    "$SOURCE_DIR"/bindings/{dbcsr/lifecycle,relay/settings}.c
  for name in ${output//\"/}; do
    grep -q "^| \`$name\` |" "$SOURCE_DIR/docs/settings.md" || fail "docs/settings.md lacks $name"
  done
}
