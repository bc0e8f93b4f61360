#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a wheel and from a git URL, and uses the demo of each.
# Usage: scripts/try_package.sh UV
set -euo pipefail
uv=$(realpath "$(command -v "$1")")
checkout=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server" 2>/dev/null; rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$checkout" source
"$uv" build --quiet --wheel --out-dir . source

try() {
  local name=$1 requirement=$2 port
  "$uv" venv --quiet --python "$checkout/.venv/bin/python" "$name"
  "$uv" pip install --quiet --python "$name" --constraint source/constraints.txt "$requirement"
  "$name/bin/python" -c 'import importlib.util, sys; sys.exit(bool(importlib.util.find_spec("torch")))'
  port=$("$name/bin/python" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  export COUNTERFOIL_HOME=$scratch/$name-home
  PATH=$scratch/$name/bin counterfoil demo --port "$port" &  # with nothing else on the path, so no Node
  server=$!
  curl --silent --fail --retry 180 --retry-delay 1 --retry-connrefused "127.0.0.1:$port/healthz" >/dev/null
  curl --silent --fail "127.0.0.1:$port/" | grep '<script' >/dev/null
  curl --silent --fail "127.0.0.1:$port/widget.js" >/dev/null
  "$name/bin/counterfoil" ask --as customer01@kestrel.local "Will I be charged the monthly fee?" | grep -F '$6,500'
  kill "$server"
  wait "$server" || true
  server=
  echo "The package works when installed from the $name."
}

try wheel "$(echo ./*.whl)"
try repository "git+file://$scratch/source"
