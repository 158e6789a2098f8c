# Finds each tool that the scripts need, and installs the ones that are missing.
# Source this from the repository's root. Whatever is not a system package goes in .tools/.

TOOLS=$PWD/.tools
export PATH=$TOOLS/bin:$PATH

has() { command -v "$1" >/dev/null; }

# need COMMAND DEBIAN-PACKAGE...
need() {
  has "$1" && return
  has apt-get || { echo "Please install $1." >&2; exit 2; }
  local sudo=; [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update -qq
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${@:2}" >/dev/null
}

# conda NAME PACKAGE...: puts conda-forge packages in .tools/NAME, once.
conda() {
  [ -d "$TOOLS/$1/conda-meta" ] && return
  has micromamba || { echo "Please install ${*:2}, or micromamba to fetch it." >&2; exit 2; }
  micromamba create -y -q -p "$TOOLS/$1" -c conda-forge "${@:2}" >/dev/null
}

# Fills target/debug. Asking for one package alone would change the features, and so compile it all again.
WORKSPACE=(--locked --workspace --exclude fairdraw-python)
build_debug() { cargo build "${WORKSPACE[@]}" --all-targets; }

# cargo, able to build the standard library from its source.
std_cargo() {
  [ -d "$(rustc --print sysroot)/lib/rustlib/src" ] || rustup component add rust-src
  RUSTC_BOOTSTRAP=1 cargo "$@"
}

need_node() {
  need npm npm
  [ web/node_modules/.package-lock.json -nt web/package-lock.json ] || (cd web && npm ci)
}

need_dotnet() {
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
  has dotnet && return
  conda dotnet 'dotnet-sdk=10.*'
  export DOTNET_ROOT=$TOOLS/dotnet/lib/dotnet PATH=$TOOLS/dotnet/lib/dotnet:$PATH
}

# need_python PACKAGE...: activates a virtual environment that has them.
need_python() {
  need python3 python3 python3-venv
  [ -d "$TOOLS/venv" ] || python3 -m venv "$TOOLS/venv"
  . "$TOOLS/venv/bin/activate"
  pip install --quiet --disable-pip-version-check "$@"
}

need_cbindgen() {
  has cbindgen || cargo install --quiet --locked --debug cbindgen --version 0.29.4 --root "$TOOLS"
}

# Debian's stable release has no Godot 4, so testing's is unpacked in .tools/godot, with its own libraries.
need_godot() {
  has godot && return
  has apt-get || { echo "Please install Godot 4.4 or later, as godot." >&2; exit 2; }
  local root=$TOOLS/godot apt=$TOOLS/godot/apt
  mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$TOOLS/bin"
  touch "$apt/status"
  local mirror=$(apt-get update --print-uris | sed -n "s|^'\(.*/debian\)/dists/.*|\1|p" | head -1)
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror testing main" >"$apt/sources.list"
  local own=(-qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$apt/lists"
    -o Dir::State::Status="$apt/status" -o Dir::Cache="$apt")
  apt-get "${own[@]}" update
  apt-get "${own[@]}" install -y --download-only --no-install-recommends godot
  for package in "$apt"/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
  local libraries=$root/usr/lib/x86_64-linux-gnu
  printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' \
    "$libraries/ld-linux-x86-64.so.2" "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" >"$TOOLS/bin/godot"
  chmod +x "$TOOLS/bin/godot"
}
