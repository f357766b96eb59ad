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

# Lints one source unless it passed since its object file, which follows all its headers, was last built.
tidy_one() {
  local source=$1 object=$2
  if [ ! "$object.tidy" -nt "$object" ] || [ ! "$object.tidy" -nt "$root/.clang-tidy" ]; then
    "$linters/clang-tidy" -p "$build" --quiet "$source" >"$object.tidy-log" 2>&1 || {
      cat "$object.tidy-log"
      return 1
    }
    touch "$object.tidy"
  fi
}

tidy_all() (
  export -f precompile_for_clang tidy_one
  export root build linters tools
  cd "$build" || exit
  "$linters/jq" -r '.[] | select(.output | endswith(".gch")) | .command' compile_commands.json |
    xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'precompile_for_clang "$@"' tidy
  "$linters/jq" -r --arg made "$build/" '.[] | select(.file | startswith($made) | not) | .file, .output' \
    compile_commands.json | xargs -d '\n' -n 2 -P "$(nproc)" bash -c 'tidy_one "$@"' tidy
)

lint() {
  local linters
  install_environment lint-environment
  linters=$(environment_folder lint-environment)/bin
  cd "$root"
  say "checking the format"
  find app core ui tests \( -name '*.cpp' -o -name '*.h' \) -exec "$linters/clang-format" --dry-run --Werror {} +
  "$linters/ruff" format --quiet --check .
  "$linters/ruff" check --quiet .
  say "running clang-tidy"
  tidy_all
  say "no findings"
}
