# c_acc-compare-cp2k, on a script that multiplies in the stand-in DBM and prints as CP2K does.
load ../support

compare=$BUILD_DIR/bin/c_acc-compare-cp2k
export TEST_SEEDS=5

# The input holds the energy of the stock run, and that of the other.
make_cp2k() {
  needs_program python3
  mkdir 'my job'
  echo "$*" >'my job/water.inp'
  cat >cp2k <<'END'
#!/usr/bin/env bash
set -e
[[ ! -e restart ]] && touch restart
read -r stock ours <"$2"
[[ $LD_PRELOAD ]] || { ours=$stock && export TEST_HANDS_BACK=1; }
[[ $IS_STATIC ]] || "$BUILD_DIR/tests/cp2k/dbm_stock" host 'random_*'
printf ' %s\n' "ENERGY| Total FORCE_EVAL ( QS ) energy [hartree]     $ours" \
  'dbm_multiply          192 11.2    0.100    0.200   12.345   13.000' >"$4"
END
  chmod +x cp2k
}

@test "it compares energies and times, and leaves the input's folder alone" {
  make_cp2k -17.1234567890123 -17.1234567890124
  succeeds "$compare" --cp2k ./cp2k --launcher 'env -u UNUSED' 'my job/water.inp'
  prints_line '^last energy, hartree +-17.123456789012 +-17.123456789012$'
  prints_line '^DBM products, s +12.35 +[0-9.]+ +[0-9.]+$'
  prints "c_bsm took 10 of DBM's 10 products, with 100.0% of their flops."
  [[ $(ls 'my job') == water.inp ]]
}

@test "it fails if the energies differ, or c_acc took no part" {
  make_cp2k -17.1 -17.10000001
  refuses 'the energies differ by more than 1e-09' "$compare" --cp2k ./cp2k 'my job/water.inp'
  local lenient=("$compare" --cp2k ./cp2k --tolerance 1e-7 'my job/water.inp')
  IS_STATIC=1 refuses 'no product has reached c_acc' "${lenient[@]}"
  C_ACC_MIN_FLOPS=inf TEST_HANDS_BACK=1 refuses 'c_bsm has taken no product' "${lenient[@]}"
  prints '10 because they are too small'
}

@test "it names what keeps it from comparing" {
  make_cp2k 1 1
  refuses 'there is no file' "$compare" --cp2k ./cp2k absent.inp
  refuses "there is no program 'absent.psmp'" "$compare" --cp2k absent.psmp 'my job/water.inp'
  refuses 'ended with status 1' "$compare" --cp2k false 'my job/water.inp'
  refuses 'no total energy' "$compare" --cp2k true 'my job/water.inp'
}
