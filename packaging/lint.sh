# The linters of ./check. Expects setup.sh, and a finished build.
# shellcheck shell=bash

# Clang cannot read GCC's precompiled headers, but prefers a .pch that lies beside one. Parsing is most of the time.
precompile_for_clang() {
  local command=$1 flags header
  flags=${command#*-g++* }
  flags=${flags%% -Winvalid-pch *}
  header=${command##* -include }
  header=$(eval echo "${header%% -o *}")
  if [ ! "$header.pch" -nt "$header.gch" ]; then
    eval "\"\$linters/clang\" --no-default-config --driver-mode=g++ --target=x86_64-conda-linux-gnu \
      --gcc-toolchain=\"\$tools/..\" --sysroot=\"\$tools/../x86_64-conda-linux-gnu/sysroot\" \
      $flags -fpch-instantiate-templates -x c++-header -Xclang -include -Xclang \"\$header\" -c \"\$header.cxx\" -o \"\$header.pch\""
  fi
}

# Lints several sources as one text that stands in for the first, since most of the time goes on Qt's headers.
tidy_joined() {
  local joined=$1 sources=("${@:2}")
  cat "${sources[@]}" >"$joined"
  "$linters/jq" -n --arg name "${sources[0]}" --arg text "$joined" \
    '{version: 0, "use-external-names": false, roots: [{type: "file", name: $name, "external-contents": $text}]}' \
    >"$joined.overlay"
  # Here includes repeat, and clang-format finds those that do in one file.
  "$linters/clang-tidy" -p "$build" --quiet --vfsoverlay "$joined.overlay" --checks=-readability-duplicate-include \
    "${sources[0]}" >"$joined.log" 2>&1
}

# Takes a tab-separated list of sources, each followed by its object file. It leaves out those that passed since their
# object, which follows all their headers, was last built.
tidy_group() {
  local source object index sources=() objects=() status=0
  while read -r source && read -r object; do
    if [ ! "$object.tidy" -nt "$object" ] || [ ! "$object.tidy" -nt "$root/.clang-tidy" ]; then
      sources+=("$source") objects+=("$object")
    fi
  done < <(tr '\t' '\n' <<<"$1")
  if [ ${#sources[@]} -gt 1 ] && tidy_joined "$(realpath "${objects[0]}").joined" "${sources[@]}"; then
    touch "${objects[@]/%/.tidy}"
    return
  fi
  # One by one, a finding has its true place, and two files' local names cannot clash.
  for index in "${!sources[@]}"; do
    object=${objects[index]}
    if "$linters/clang-tidy" -p "$build" --quiet "${sources[index]}" >"$object.tidy-log" 2>&1; then
      touch "$object.tidy"
    else
      cat "$object.tidy-log"
      status=1
    fi
  done
  return $status
}

tidy_all() (
  export -f precompile_for_clang tidy_joined tidy_group
  export root build linters tools
  cd "$build" || exit
  "$linters/jq" -r '.[] | select(.output | endswith(".gch")) | .command' compile_commands.json |
    xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'precompile_for_clang "$@"' tidy
  # A group is one target's sources in one folder.
  "$linters/jq" -r --arg made "$build/" 'map(select(.file | startswith($made) | not))
    | group_by(.output | sub("/[^/]*$"; ""))[] | map(.file, .output) | join("\t")' compile_commands.json |
    xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'tidy_group "$@"' tidy
)

# The linker would silently merge the functions of two such types. core/nn has its own namespace.
refuse_twin_types() {
  local twins
  twins=$(grep -rhoP --include='*.h' --exclude-dir=nn '^(struct|class|enum class) \K\w+(?= [{:])' app core ui | sort | uniq -d)
  [ -z "$twins" ] || { say "two headers define: $twins"; return 1; }
}

lint() {
  local linters
  install_environment lint-environment
  linters=$(environment_folder lint-environment)/bin
  cd "$root"
  say "checking the format"
  find app core ui tests \( -name '*.cpp' -o -name '*.h' \) -exec "$linters/clang-format" --dry-run --Werror {} +
  "$linters/ruff" format --quiet --check .
  "$linters/ruff" check --quiet .
  refuse_twin_types
  say "running clang-tidy"
  tidy_all
  say "no findings"
}
