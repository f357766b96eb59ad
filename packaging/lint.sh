# The linters of ./check. Expects setup.sh, and a finished build.
# shellcheck shell=bash

# Lints one source unless it passed since its object file, which follows all its headers, was last built.
tidy_one() {
  local source=$1 object=$2
  if [ ! "$object.tidy" -nt "$object" ] || [ ! "$object.tidy" -nt "$root/.clang-tidy" ]; then
    "$linters/clang-tidy" -p "$build/lint" --quiet "$source" >"$object.tidy-log" 2>&1 || {
      cat "$object.tidy-log"
      return 1
    }
    touch "$object.tidy"
  fi
}

tidy_all() {
  # Clang cannot read GCC's precompiled headers, so it gets the commands without them.
  mkdir -p "$build/lint"
  sed -E 's/ -Winvalid-pch -include (\\"[^"]*\\"|[^ ]*)//' "$build/compile_commands.json" >"$build/lint/compile_commands.json"
  export -f tidy_one
  export root build linters
  sed -nE 's/^ *"(file|output)": "(.*)",?$/\2/p' "$build/compile_commands.json" | paste - - |
    awk -F'\t' -v build="$build/" 'index($1, build) != 1 { print $1; print $2 }' |
    (cd "$build" && xargs -d '\n' -n 2 -P "$(nproc)" bash -c 'tidy_one "$@"' tidy)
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
  say "running clang-tidy"
  tidy_all
  say "no findings"
}
