# Shared by ./run and ./check: installs environments and builds. Expects $root, the checkout.
# shellcheck shell=bash

cache=${XDG_CACHE_HOME:-$HOME/.cache}/histolens
build=$root/build

say() { printf 'histolens: %s\n' "$*" >&2; }

download_micromamba() {
  local release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0
  local sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
  say "downloading micromamba"
  curl --fail --location --silent --show-error --output "$cache/micromamba.part" "$release/micromamba-linux-64"
  echo "$sha256  $cache/micromamba.part" | sha256sum --check --quiet
  chmod +x "$cache/micromamba.part"
  mv "$cache/micromamba.part" "$cache/micromamba"
}

# Prints the folder of the environment that packaging/$1.yml describes.
environment_folder() {
  local hash
  hash=$(sha256sum <"$root/packaging/$1.yml")
  echo "$cache/$1-${hash:0:12}"
}

install_environment() {
  local folder file=$root/packaging/$1.yml
  folder=$(environment_folder "$1")
  mkdir -p "$cache"
  (
    flock 9
    [ ! -e "$folder/.complete" ] || exit 0
    if [ "$(uname -sm)" != "Linux x86_64" ]; then
      say "automatic set-up needs Linux on x86-64; see docs/development.md for building with CMake"
      exit 1
    fi
    say "installing packaging/$1.yml into $folder"
    rm -rf "$folder"
    if command -v micromamba >/dev/null; then
      micromamba create --yes --prefix "$folder" --file "$file"
    elif command -v mamba >/dev/null; then
      mamba env create --yes --prefix "$folder" --file "$file"
    elif command -v conda >/dev/null; then
      conda env create --yes --prefix "$folder" --file "$file"
    else
      [ -x "$cache/micromamba" ] || download_micromamba
      "$cache/micromamba" create --yes --root-prefix "$cache/mamba" --prefix "$folder" --file "$file"
    fi
    touch "$folder/.complete"
  ) 9>"$cache/lock" >&2 </dev/null
}

# conda-forge has no QCustomPlot. Where apt offers one it is unpacked, without root; elsewhere CMake fetches its source.
unpack_qcustomplot() {
  local folder=$cache/qcustomplot
  [ ! -e "$folder/usr" ] && command -v apt-get >/dev/null || return 0
  rm -rf "$folder"
  mkdir -p "$folder/apt/partial"
  (
    cd "$folder/apt" || exit
    local apt=(apt-get -qq -o "Dir::State::Lists=$PWD" -o "Dir::Cache=$PWD" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update || true
    "${apt[@]}" download libqcustomplot-dev libqcustomplot2.1-qt6 &&
      for package in ./*.deb; do dpkg -x "$package" unpacked; done && mv unpacked/usr ..
  ) || say "apt has no QCustomPlot"
  rm -rf "$folder/apt"
}

# Builds the given CMake targets, and leaves $tools naming the environment's programs.
build_targets() {
  local prefix
  install_environment environment
  prefix=$(environment_folder environment)
  tools=$prefix/bin
  mkdir -p "$build"
  (
    flock 9
    export PATH=$tools:$PATH CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root
    export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    # Flags meant for another compiler must not reach this one.
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
    if [ "$(cat "$build/configured-for" 2>/dev/null)" != "$root $prefix" ]; then
      unpack_qcustomplot
      # mold cannot read the linker script by which GCC adds libatomic, which nothing here needs.
      cmake --fresh --log-level=WARNING -S "$root" -B "$build" -G Ninja \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$prefix;$cache/qcustomplot/usr" \
        -DCMAKE_CXX_COMPILER="$tools/x86_64-conda-linux-gnu-g++" -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        -DCMAKE_LINKER_TYPE=MOLD -DCMAKE_EXE_LINKER_FLAGS=-fno-link-libatomic \
        -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_BUILD_RPATH="$prefix/lib"
      echo "$root $prefix" >"$build/configured-for"
    fi
    cmake --build "$build" --parallel "$(nproc)" --target "$@"
  ) 9>"$build/lock" >&2 </dev/null
}
