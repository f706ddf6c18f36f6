#!/bin/sh
# In a project's folder: compiles src/ into bin/, instruments that into bin-instr/, and serves it.
# DRIVER names the main class, PORT the port, and CLASSPATH any libraries. Arguments are passed to
# `jmlfuzz serve`.
set -eu
# A checkout that setupTool.sh has built needs no installation.
PATH=$PATH:$(CDPATH='' cd -- "$(dirname -- "$(readlink -f -- "$0")")/.." && pwd)/target/release

if [ ! -d src ]; then
    echo "error: there is no src/ in $PWD" >&2
    echo "  help: run this in the project's folder" >&2
    exit 2
fi

libraries=${CLASSPATH:+:$CLASSPATH}
mkdir -p bin
find src -name '*.java' -exec "${JAVA_HOME:+$JAVA_HOME/bin/}javac" -cp "bin$libraries" -d bin {} +
jmlfuzz instrument -i bin -o bin-instr
exec jmlfuzz serve --class-path "bin-instr$libraries" -p "${PORT:-7007}" "$@" \
    "${DRIVER:-KelinciDriverMain}" @@
