# Recordings as users keep them, and malformed ones.
load ../support

c_acc=$BUILD_DIR/bin/c_acc
print_recording=$BUILD_DIR/tests/print_recording
sample=$BATS_TEST_DIRNAME/small.stacks
export C_ACC_BACKEND=host

# Each takes a sed script that changes the sample.
reads_alike() {
  sed -E "$1" "$sample" >saved.stacks
  ! cmp -s saved.stacks "$sample" || fail "$1 changes nothing"
  "$print_recording" saved.stacks | diff - "$sample"
}

is_refused() {
  sed -E "$1" "$sample" >bad.stacks
  refuses "$2" "$c_acc" bench bad.stacks
}

@test "a recording is replayed under its own name, or from standard input" {
  cp "$sample" '=water, "10".stacks'
  succeeds "$c_acc" bench --csv --peer none "$sample" ./=water* - < <(cat "$sample")
  prints_line '^small(,[0-9.]+){3},0\.625$'
  prints_line '^"'\''=water, ""10"""(,[0-9.]+){3},0\.625$'
  prints_line '^"'\''-"(,[0-9.]+){3},0\.625$'
}

@test "what editors and Windows change does not matter" {
  reads_alike 's/$/\r/'
  reads_alike '1s/^/\xef\xbb\xbf/'
  reads_alike 's/ /   /g; s/^/  /; s/$/ \n/'
  reads_alike 's/stack uniform/Stack UNIFORM/'
  reads_alike '1s/^/# water\n/; 3s/$/ # a remark/'
  "$print_recording" <(tr '\n' '\r' <"$sample") | diff - "$sample"
  head -c -1 "$sample" | "$print_recording" - | diff - "$sample"
}

@test "what spreadsheets change does not matter" {
  reads_alike 's/ /\t/g'
  reads_alike 's/ /;/g; /stack/s/$/;;;/; 4s/$/\n;;;;;/'
  reads_alike 's/ /","/g; s/.*/"&"/'
  reads_alike '1s/^/Stacks of water\n\n/'
  reads_alike '1s/^/64 waters, 2026-12-30\nStack samples\n/'
}

@test "xz is read, unless it is damaged" {
  needs_program xz
  xz <"$sample" >whole.stacks.xz
  linked_by "$c_acc" | grep -q lzma || skip "c_acc was built without liblzma"
  "$print_recording" whole.stacks.xz | diff - "$sample"
  head -c -9 whole.stacks.xz >cut.stacks.xz
  refuses 'cut.stacks.xz is not an xz file, or is damaged' "$c_acc" bench cut.stacks.xz
}

@test "a bad number is named with its line" {
  is_refused '2s/^5/-5/' 'bad.stacks:2: m is "-5"; use a whole number from 0 to 16384'
  is_refused '6s/13/16385/' 'bad.stacks:6: n is "16385"'
  is_refused '3s/65/6.5/' 'bad.stacks:3: a is "6.5"'
  is_refused '4s/12345/1.23E+04/' 'bad.stacks:4: b is "1.23E+04"'
  is_refused '4s/25$/2147483640/' 'bad.stacks:4: c is "2147483640"'
  is_refused '4s/25$/99999999999999999999/' 'bad.stacks:4: c is "99999999999999999999"'
}

@test "a bad line is named" {
  is_refused '2s/ 0$//' 'bad.stacks:2: expected the six numbers m n k a b c, but found 5'
  is_refused '4s/12345/12,345/' 'bad.stacks:4: expected the six numbers m n k a b c, but found 7'
  is_refused '3s/13/12/' 'bad.stacks:3: the shape is 5x5x12, in a uniform stack of 5x5x13'
  is_refused '5s/mixed/sorted/' 'bad.stacks:5: the kind of stack is "sorted"; use uniform or mixed'
  is_refused "2s/^/$(printf '%2000s' '')/" 'bad.stacks:2: the line is longer than 1023 bytes'
  is_refused '1d' 'bad.stacks:1: expected "stack uniform COUNT"'
}

@test "a bad heading of a trace is named" {
  is_refused '1i version 99' 'bad.stacks:1: version 99 is of a later release'
  is_refused '1s/$/ half normal/' 'bad.stacks:1: the type is "half"'
  is_refused '5s/$/ float upside-down/' 'bad.stacks:5: the layout is "upside-down"'
  is_refused '1i flops 5 5 13 nan' 'bad.stacks:1: the flops are "nan"'
  is_refused '1i flop 5 5 13 650' 'but found "flop"'
  is_refused '1i version 1\nflops_5_5_13_650' 'bad.stacks:2: expected'
}

@test "a count that does not match is named" {
  is_refused 3d 'bad.stacks:1: the stack has 2 entries, but its heading says 3'
  is_refused 8d 'bad.stacks:5: the stack has 2 entries, but its heading says 3'
  is_refused 3p 'bad.stacks:5: expected "stack uniform COUNT"'
  is_refused '1s/3/100000001/' 'the count is "100000001"; use a whole number from 0 to 100000000'
}

@test "what cannot be multiplied is named" {
  is_refused '4s/25$/24/' 'the 5x5 C block at 0 overlaps the 5x5 one at 24'
  is_refused '1,4d; s/ 9 / 0 /' 'bad has nothing to multiply'
  C_ACC_BACKEND="test" is_refused '4s/12345/2000000000/' 'bad needs 16.0 GB, and the device has 0.5'
}

@test "the trace of an idle rank has no shapes" {
  for text in '' 'version 1'; do
    echo "$text" >idle.stacks
    succeeds "$c_acc" shapes idle.stacks
    prints_only '^type,layout,m,n,k,flops,stacks$'
  done
  echo 'some other text' >other.stacks
  refuses 'other.stacks holds no stack' "$c_acc" shapes other.stacks
}

@test "what is no recording is named" {
  is_refused d 'bad.stacks holds no stack'
  refuses 'cannot read absent.stacks: No such file' "$c_acc" bench absent.stacks
  refuses 'cannot read .: Is a directory' "$c_acc" bench .
  iconv -t UTF-16 "$sample" >wide.stacks
  refuses 'wide.stacks:1: this is not ASCII or UTF-8 text' "$c_acc" bench wide.stacks
}
