# Inside each library, dependencies point down only: among its folders, and among its modules. A
# module is a .c file with the .h file of the same name. Both includes and symbols count.
load ../support

# One line for each library: its folder, and then its layers from the top down. "." stands for the
# files at the top of the library. Folders joined by a comma share a layer, and neither may use the
# other. A new library needs only a line here.
layers='
acc   . mapping graph kernel memory runtime base
smm   . multiply,blocks,dense,vectors tuning host planning base kernels
bsm   files,functions,mpi .,api distributed algebra product matrix device host,ranks base kernels
bindings dbcsr,dbcsr_multiply,dbm,fortran,python relay
tune  program peers,search,tables workloads base
'

# These print a line "USER USED" for each dependency in a library, with paths from its folder.
includes_in() {
  local file name
  grep -rE '^# *include "' . --include='*.[ch]' --include='*.cl' |
    while IFS='"' read -r file name _; do
      file=${file%%:*}
      if [[ $name == "$1"/* ]]; then
        echo "${file#./} ${name#"$1"/}"
      elif [[ -f ${file%/*}/$name ]]; then
        name=${file%/*}/$name
        [[ $name != *..* ]] || name=$(realpath --relative-to=. "$name")
        [[ $name == ../* ]] || echo "${file#./} ${name#./}"
      fi
    done
}

symbols_in() {
  local object source
  find "$BUILD_DIR/$1/CMakeFiles" -name '*.c.o' | while read -r object; do
    source=${object##*.dir/} source=${source%.o}
    # An object may be of a generated file, or be left over from one that was moved.
    if [[ -f $source && ! $source -nt $object ]]; then echo "$object"; fi
  done | xargs -r -d '\n' nm --extern-only --portability --print-file-name |
    sed 's|.*\.dir/||; s|\.o: | |' |
    awk '$3 == "U" { user[NR] = $1; symbol[NR] = $2; next }
         { home[$2] = $1 }
         END { for (i in user) if (symbol[i] in home) print user[i], home[symbol[i]], symbol[i] }'
}

# for_each_library CHECK: calls CHECK with a library's layers, and its dependencies as the input.
for_each_library() {
  local library order
  while read -r library order; do
    [[ $library ]] || continue
    (cd "$SOURCE_DIR/$library" && includes_in "$library") >includes
    (cd "$SOURCE_DIR/$library" && symbols_in "$library") >symbols
    [[ -s includes && -s symbols ]] || echo "$library: found no dependencies; build it first"
    sort -u includes symbols | "$1" "$order" 2>&1 | sed "s|^|$library: |"
  done <<<"$layers"
}

upward_uses() {
  awk -v order="$1" '
    function folder(path) { return sub("/.*", "", path) ? path : "." }
    BEGIN {
      for (layer = split(order, layers, " "); layer; --layer)
        for (i = split(layers[layer], folders, ","); i; --i) depth[folders[i]] = layer
    }
    { user = folder($1); used = folder($2) }
    !(user in depth) || !(used in depth) { print $1 " or " $2 " is in no declared layer"; next }
    user != used && depth[user] >= depth[used] { print $1 " must not use " $2, $3 }'
}

# tsort reports each cycle as an error.
module_cycles() {
  awk '{ sub(/[.][ch]$/, "", $1); sub(/[.][ch]$/, "", $2); print $1, $2 }' | tsort >/dev/null
}

@test "a folder uses only the folders below it" {
  succeeds for_each_library upward_uses
  prints_no_line .
}

@test "the modules form no cycle" {
  succeeds for_each_library module_cycles
  prints_no_line .
}
