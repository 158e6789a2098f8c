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

# cargo, on a toolchain that has the WebAssembly target.
wasm_cargo() {
  local path=$PATH
  if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; then
    if [ -d "$TOOLS/wasm" ] || ! rustup target add wasm32-unknown-unknown 2>/dev/null; then
      conda wasm rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
      path=$TOOLS/wasm/bin:$PATH
    fi
  fi
  PATH=$path cargo "$@" --target wasm32-unknown-unknown --target-dir "$TOOLS/../target/wasm"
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
  has cbindgen || cargo install --quiet --locked --debug cbindgen --version 0.29.2 --root "$TOOLS"
}
