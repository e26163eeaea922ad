# c_acc as a part of another project's build.
load ../support
load clients

@test "FetchContent serves a client, and leaves its flags, options and tests alone" {
  needs_program git
  # A repository of its own: these sources may be in none, or have changes.
  git init --quiet --bare --initial-branch=main c_acc.git
  local git=(git -C "$SOURCE_DIR" --git-dir="$PWD/c_acc.git" --work-tree=.)
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email=test@localhost commit --quiet --message=sources
  cp -r "$BATS_TEST_DIRNAME"/{parent,client} .

  succeeds cmake -S parent -B build -G 'Unix Makefiles' -DREPOSITORY="file://$PWD/c_acc.git" \
    -DUSE_ACCEL=none -DC_ACC_BUILD_FORTRAN=OFF -DCMAKE_C_FLAGS=-DPARENT
  succeeds cmake --build build --parallel 2 --target client whole
  multiplies build/client
  multiplies build/whole

  succeeds grep -E '^C_(FLAGS|DEFINES) =' build/CMakeFiles/client.dir/flags.make
  prints_only '= *(-DPARENT)? *$'
  succeeds ctest --test-dir build --show-only
  prints_line '^Total Tests: 1$'
  succeeds ls build
  prints_no_line 'CPack|compile_commands|^(bin|lib)$'
}
