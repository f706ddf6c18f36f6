#!/bin/sh
# Runs a class that OpenJML compiled into the current folder: runrac.sh JMLDriver ARGS
set -eu
# A checkout that setupTool.sh has built needs no installation.
PATH=$PATH:$(CDPATH='' cd -- "$(dirname -- "$(readlink -f -- "$0")")/.." && pwd)/target/release

exec jmlfuzz runrac "$@"
