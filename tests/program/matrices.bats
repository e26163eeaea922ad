# c_acc multiply, c_acc density and c_acc bench --density.
load ../support

c_acc=$BUILD_DIR/bin/c_acc
data=$SOURCE_DIR/tests/bsm/data
export C_ACC_BACKEND=host

# The energy is that of a dense eigensolver: -5.72859749809.
has_the_energy_of_water() {
  prints_line '^band energy -5\.7285974(9[0-9]|8[0-9])[0-9]{2}$'
}

water() {
  "$c_acc" density "$data/h2o2-H.dbcsr" "$data/h2o2-S.dbcsr" --electrons 16 "$@"
}

# matrix FILE FIELD SYMMETRY LINE...
matrix() {
  printf '%s\n' "%%MatrixMarket matrix coordinate $2 $3" "${@:4}" >"$1"
}

# Prints a Matrix Market file's size and entries, sorted, on one line.
entries_of() {
  grep -v '^%' "$1" | awk '{ for (i = 1; i <= NF; ++i) $i += 0; print }' |
    { read -r size && echo "$size" && sort; } | paste -sd';'
}

trace_of() {
  awk '!/^%/ && lines++ && $1 == $2 { sum += $3 } END { printf "%.6f", sum }' "$1"
}

@test "two water molecules give their band energy, from any format" {
  succeeds water --eps 1e-9
  has_the_energy_of_water
  succeeds "$c_acc" density "$data/h2o2-H.csr" "$data/h2o2-S.csr" --electrons 16
  has_the_energy_of_water
  succeeds "$c_acc" density "$data/h2o2-H.csr" "$data/h2o2-S.dbcsr" --electrons 16 \
    --blocks "$data/h2o2.blocks"
  has_the_energy_of_water
}

@test "the density matrix times the overlap has a trace of half the electrons" {
  succeeds water -o p.mtx
  succeeds "$c_acc" multiply p.mtx "$data/h2o2-S.csr" -o ps.mtx
  succeeds trace_of ps.mtx
  prints 8.000000
}

@test "block sizes are read as users save them" {
  for text in '13\r\n5\r\n5\r\n13\r\n5\r\n5' '\xef\xbb\xbfSize\r13\r5\r5\r\r13\r5\r5\r' \
    '[13, 5, 5, 13, 5, 5]\n' '2 waters\n13;5;5\n13\t5\t5 # the second\n' \
    '"size",\n1.3e+01,\n5.0,\n5,\n,\n13,\n5,\n5,\n' '2026-12-30 water\n13 5 5 13 5 5'; do
    printf '%b' "$text" >sizes.txt
    succeeds water --blocks sizes.txt
    prints_line '^block rows 6$'
    has_the_energy_of_water
  done
}

@test "bad block sizes are refused" {
  printf '13\n5\nfive\n' >sizes.txt
  refuses 'sizes.txt:3: a block size is "five"' water --blocks sizes.txt
  printf '13\r\n-5\r\n' >sizes.txt
  refuses 'sizes.txt:2: a block size is "-5"' water --blocks sizes.txt
  printf '13\n5\n5\n' >sizes.txt
  refuses 23 water --blocks sizes.txt
  printf '1\0003\000' >sizes.txt
  refuses 'not ASCII or UTF-8' water --blocks sizes.txt
  echo title >sizes.txt
  refuses 'lists no block sizes' water --blocks sizes.txt
  refuses 'cannot read absent.txt' water --blocks absent.txt
}

@test "density names what is wrong, and writes nothing then" {
  matrix h.mtx real symmetric '3 3 3' '1 1 -1' '2 2 1' '3 3 1'
  matrix skew.mtx real general '3 3 1' '1 3 1'
  succeeds "$c_acc" density h.mtx --electrons 2
  prints 'band energy -2.00000000000'
  refuses 'no gap at 4 electrons' "$c_acc" density h.mtx --electrons 4 -o p.mtx
  [[ ! -e p.mtx ]]
  refuses 'not positive definite' "$c_acc" density h.mtx h.mtx --electrons 2
  refuses 'not symmetric' "$c_acc" density skew.mtx --electrons 2
  refuses odd "$c_acc" density h.mtx --electrons 3
  refuses 'needs --electrons' "$c_acc" density h.mtx
  refuses '--electrons is "two"' "$c_acc" density h.mtx --electrons two
  refuses '--eps is "-1"' water --eps -1
  refuses 'too coarse' water --eps 0.01
  refuses 'cannot write absent/p.mtx' water -o absent/p.mtx
}

@test "multiply takes any shapes and types that fit, and filters" {
  matrix a.mtx real general '2 3 3' '1 1 2' '1 3 1' '2 2 3'
  matrix b.mtx complex general '3 1 2' '1 1 1 1' '2 1 0 2'
  succeeds "$c_acc" multiply a.mtx b.mtx -o c.mtx
  succeeds entries_of c.mtx
  prints '2 1 2;1 1 2 2;2 1 0 6'
  refuses a.mtx "$c_acc" multiply b.mtx a.mtx -o c.mtx
  refuses 'needs -o' "$c_acc" multiply a.mtx b.mtx

  matrix d.mtx real symmetric '2 2 2' '1 1 4' '2 2 0.5'
  printf '1\n1\n' >sizes.txt
  succeeds "$c_acc" multiply d.mtx d.mtx -o c.mtx --blocks sizes.txt --eps 0.5
  succeeds entries_of c.mtx
  prints '2 2 1;1 1 16'
}

@test "a run that lasts tells what it is doing" {
  mkfifo slow.mtx
  matrix h.mtx real symmetric '1 1 1' '1 1 -1'
  "$c_acc" density slow.mtx --electrons 2 2>progress >results &
  for _ in {1..300}; do [[ -s progress ]] || sleep 0.1; done
  cat h.mtx >slow.mtx
  wait $!
  succeeds cat progress results
  prints_line '^\[[0-9]+ s\] reading slow.mtx$'
  prints 'band energy -2.0'
}

@test "the bench checks its model's density matrix" {
  succeeds "$c_acc" bench --density 2 --density 3 --csv
  prints_line '^L,rows,seconds,first_seconds,iterations,product_share,blocks_a_row,'
  prints_line '^3,621,'
  refuses '--density is "0"' "$c_acc" bench --density 0
}
