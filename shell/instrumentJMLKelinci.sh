#!/bin/sh
# In a JMLKelinci project's folder: compiles jml/ with OpenJML's runtime checks, and then does what
# instrumentKelinci.sh does. OPENJML or OJ names OpenJML's folder; OpenJML 0.8 needs JAVA8_HOME too.
set -eu
scripts=$(dirname -- "$(readlink -f -- "$0")")

fail() {
    printf 'error: %s\n  help: %s\n' "$1" "$2" >&2
    exit 2
}

[ -d jml ] || fail "there is no jml/ in $PWD" "run this in the project's folder"

named=${OPENJML:-${OJ:-$(command -v openjml || true)}}
[ -e "$named" ] || fail "no OpenJML found" \
    "set OPENJML to its folder, or use 'jmlfuzz run .', which needs none"
OPENJML=$(readlink -f -- "$named")
[ -d "$OPENJML" ] || OPENJML=$(dirname -- "$OPENJML")
export OPENJML

if [ -x "$OPENJML/openjml" ]; then
    (cd jml && "$OPENJML/openjml" --rac --rac-precondition-entry ./*.java) ||
        fail "OpenJML could not compile jml/" "see its messages above"
else
    java=${JAVA8_HOME:+$JAVA8_HOME/bin/}java
    (cd jml && "$java" -jar "$OPENJML/openjml.jar" -rac -racPreconditionEntry ./*.java) ||
        fail "OpenJML could not compile jml/" "openjml.jar runs only on Java 8: set JAVA8_HOME"
fi

# The driver looks for `runrac` on PATH, and takes its absence for an invalid input.
mkdir -p bin-instr/path
ln -sf "$scripts/runrac.sh" bin-instr/path/runrac
PATH=$PWD/bin-instr/path:$PATH
exec "$scripts/instrumentKelinci.sh" "$@"
