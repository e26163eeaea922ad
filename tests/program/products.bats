# c_acc bench on whole products. No test looks at how fast anything is.
load ../support

c_acc=$BUILD_DIR/bin/c_acc
sample=$BATS_TEST_DIRNAME/small.product
time='[0-9]+\.[0-9]{3}'
export C_ACC_BACKEND=host

bench() {
  "$c_acc" bench --runs 1 "$@"
}

# Prints the blocks, the flops and the sum of squares of a recorded product.
results_of() {
  bench --csv --resident --product "$@" | tail -n 1 | cut -d, -f2-4
}

# Each takes a sed script that changes the sample.
reads_alike() {
  sed -E "$1" "$sample" >saved.txt
  ! cmp -s saved.txt "$sample" || fail "$1 changes nothing"
  succeeds results_of saved.txt
  prints_only '^3,348,'
  prints "$(results_of "$sample")"
}

is_refused() {
  sed -E "$1" "$sample" >bad.txt
  refuses "$2" bench --product bad.txt
}

@test "liquids give the results that DBCSR and DBM agree on" {
  succeeds bench --csv --resident --liquid 23:5:2 --liquid 13,5,5:5:2.2 --liquid 6:10:2.5
  prints_line '^workload,blocks,flops,sum_of_squares,resident_ms,host_to_host_ms,first_ms,'
  prints_line "^23:5:2,3243,706464688,5\.503796170[0-9]{3}e\+00,$time,,$time,"
  prints_line '^"13,5,5:5:2.2",49874,1747181200,5\.382408022[0-9]{3}e\+02,'
  prints_line '^6:10:2.5,59173,430814592,1\.704180198[0-9]{3}e\+02,'
}

@test "the tables have the times, the phases and the memory" {
  succeeds bench --liquid 3:3:0 --liquid 4,2:4:1.5:S
  prints '(host), in double. Each result was checked.'
  prints_line '^workload +blocks +flops +sum_of_squares +resident_ms +host_to_host_ms +first_ms$'
  prints_line "^3:3:0 +729 +$((2 * 81 ** 3)) +[0-9.e+]+( +$time){3}$"
  prints_line '^workload +order_ms +pack_ms .* +computed_flops +peak_MB +data_MB$'
  prints_line "^4,2:4:1.5:S( +$time){5} +[0-9]+( +[0-9.]+){2}$"
}

@test "every type is multiplied and checked" {
  for type in float:2 complex-double:8 complex-float:8; do
    succeeds bench --csv --type "${type%:*}" --liquid 3:3:0 --liquid 5,2:4:2 --product "$sample"
    prints_line "^3:3:0,729,$((${type#*:} * 81 ** 3)),"
    prints_line "^small.product,3,$((${type#*:} * 174)),"
  done
}

@test "a symmetric square computes one triangle, and is checked too" {
  succeeds bench --csv --symmetric --type complex-float --liquid 3:3:0 --liquid 5,2:6:2:s
  prints_line "^3:3:0,$((27 * 28 / 2)),$((4 * 27 * 28 * 9 * 81)),"
  spoiled=("$BUILD_DIR/tests/spoiled_c_acc_program" bench --symmetric --liquid 4:5:2)
  SPOIL=values refuses 'has wrong values' "${spoiled[@]}"
  SPOIL=too_few refuses 'is missing' "${spoiled[@]}"
  refuses '--symmetric is for liquids' bench --symmetric --product "$sample"
}

@test "the algebra is checked and timed" {
  for type in double complex-float; do
    succeeds bench --csv --algebra --runs 1 --type $type --liquid 5,2:4:2 --liquid 1:1:0
    prints_line '^workload,operation,ms,GB/s,percent_of_copy$'
    prints_line "^\"5,2:4:2\",device_copy,$time,[0-9.]+,100\.0$"
    prints_line "^1:1:0,trace,$time,,$"
    prints_line "^1:1:0,to_half_blocks,$time,"
  done
  spoiled=("$BUILD_DIR/tests/spoiled_c_acc_program" bench --algebra --liquid 4:5:2)
  for part in values too_few too_many; do
    SPOIL=$part refuses 'wrong result of add' "${spoiled[@]}"
  done
  refuses '--algebra is for liquids' bench --algebra --product "$sample"
}

@test "a wrong product is refused before it is timed" {
  spoiled=("$BUILD_DIR/tests/spoiled_c_acc_program" bench --liquid 4:5:2)
  succeeds "${spoiled[@]}"
  SPOIL=values refuses 'has wrong values' "${spoiled[@]}"
  SPOIL=too_few refuses 'is missing' "${spoiled[@]}"
  SPOIL=too_many refuses 'wrong result on 4:5:2: block (0, ' "${spoiled[@]}"
  SPOIL=flops refuses 'flops, but a plain count gives' "${spoiled[@]}"
  prints_no_line '^4:5:2'
}

@test "a bad liquid or option is refused before any product runs" {
  for spec in '' 23 23:4 23:4: 23,:4:2 23:4:2:x 23:4:2,5 23:4.5:2; do
    refuses 'use SIZES:L:R' bench --liquid 3:3:0 --liquid "$spec"
    prints_no_line '^3:3:0'
  done
  refuses 'block size must be from 1 to 16384' bench --liquid 0:4:2
  refuses 'more than 64 block sizes' bench --liquid "$(seq -s, 65):4:2"
  refuses 'must be at least 1' bench --liquid 23:0:2
  refuses 'must be a number from 0' bench --liquid 23:4:nan
  refuses 'more block rows than' bench --liquid 1:99999999999:2
  refuses 'more blocks than' bench --liquid 1:100:0
  refuses "larger than this machine's memory" bench --liquid 16384:30:0
  refuses 'no option --shapes' bench --liquid 3:3:0 --shapes 5
  refuses 'needs a --liquid or --product of its own' bench --liquid 3:3:0 4:3:0
  refuses '--type is "half"' bench --liquid 3:3:0 --type half
}

@test "a recorded product is replayed, with its transposes and its pattern" {
  succeeds bench --csv --product "$sample" --product - < <(cat "$sample")
  prints_line '^small.product,3,348,'
  prints_line "^\"'-\",3,348,"
  sed 's/^retain_sparsity 0/retain_sparsity 1/; s/^flop .*/flop 208/' "$sample" >kept.txt
  succeeds bench --csv --product kept.txt
  prints_line '^kept,2,208,'
  sed 's/^transb 0/transb 1/; 25s/1 0/0 1/' "$sample" >transposed.txt
  succeeds bench --csv --product transposed.txt
  prints_line '^transposed,3,348,'
}

@test "a recorded product may be compressed" {
  needs_program xz
  linked_by "$c_acc" | grep -q lzma || skip "the program was built without liblzma"
  xz <"$sample" >water.txt.xz
  succeeds bench --csv --product water.txt.xz
  prints_line '^water,3,348,'
}

@test "how a recorded product was saved does not matter" {
  reads_alike 's/$/\r/; 1s/^/\xef\xbb\xbf/'
  reads_alike 's/ /\t/g; s/$/\n/'
  reads_alike 's/ /;/g; s/$/;;/'
  reads_alike 's/.*/\U&/'
  reads_alike 's/e-/D-/'
  reads_alike '1s/^/A product of 16 waters\nversion 1\n/; 3s/$/ # a remark/'
  reads_alike '/^(transb|flop|result_blocks)/d'
  reads_alike '20{h;d};22G'
}

@test "a bad recorded product is refused, with its line" {
  is_refused '1s/^/version 2\n/' 'bad.txt:1: version 2 is of a later release'
  is_refused 's/^transa 1/transa 2/' 'bad.txt:1: transa is "2"'
  is_refused 's/^beta/gamma/' 'bad.txt:4: expected a heading'
  is_refused 's/^beta/alpha/' 'bad.txt:4: alpha was given in line 3 already'
  is_refused 's/0\.5$/0,5/' 'bad.txt:3: expected a name and one value, but found 3 fields; a decimal'
  is_refused '10s/2/20000/' 'bad.txt:10: the block size is "20000"'
  is_refused '20s/1.5/-1/' 'bad.txt:20: the norm is "-1"'
  is_refused '20s/0 0/0 2/' 'bad.txt:20: block (0, 2) is outside A, which has 3 x 2 blocks'
  is_refused '20s/0 0/1 1/' 'bad.txt:22: block (1, 1) of A was given in line 20 already'
  is_refused 's/^A 3/A 2000000000/' 'bad.txt:19: A has 3 lines, but its heading says 2000000000'
  is_refused '23,29d' 'it has no line "B COUNT"'
  is_refused '27,29d' 'it has no line "C COUNT"'
  is_refused 's/^flop .*/flop 350/' 'bad records 350 flops, but its blocks give 348'
  refuses 'standard input can be read only once' bench --product - --product - <"$sample"
  refuses 'cannot read absent.txt' bench --product absent.txt
}
