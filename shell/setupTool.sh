#!/bin/sh
# Builds jmlfuzz, with links beside it under the names `interface` and `runrac`.
set -eu
cd -- "$(dirname -- "$(readlink -f -- "$0")")/.."

for program in cargo mvn; do
    if ! command -v "$program" >/dev/null; then
        echo "error: $program is not on PATH" >&2
        echo "  help: install Rust, Maven and a JDK, 17 or later" >&2
        exit 2
    fi
done

cargo build --release --locked --target-dir target
ln -sf jmlfuzz target/release/interface
ln -sf jmlfuzz target/release/runrac
echo "Built. The scripts in shell/ find it; for your own commands, add this to PATH:"
echo "  $PWD/target/release"
