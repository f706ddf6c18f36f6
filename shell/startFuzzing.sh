#!/bin/sh
# In a project's folder, while its server runs: fuzzes with afl-fuzz into fuzzer-out/.
# PORT names the server's port, and TIMEOUT the milliseconds after which a run is a hang. Arguments
# are passed to afl-fuzz.
set -eu
checkout=$(dirname -- "$(readlink -f -- "$0")")/..
# A checkout that setupTool.sh has built needs no installation.
PATH=$PATH:$checkout/target/release

if ! command -v afl-fuzz >/dev/null; then
    echo "error: afl-fuzz is not on PATH" >&2
    echo "  help: install AFL++, or use 'jmlfuzz run .', which needs none" >&2
    exit 2
fi

seeds=in_dir
[ -d "$seeds" ] || seeds=$checkout/in_dir

# The bridge reports crashes itself, so the system's handling of core dumps does not matter.
export AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_SKIP_CPUFREQ=1
# Or afl-fuzz would hide the bridge's errors.
export AFL_DEBUG_CHILD=1
exec afl-fuzz -i "$seeds" -o fuzzer-out -S afl -m none -t "${TIMEOUT:-10000}" "$@" \
    -- jmlfuzz bridge -p "${PORT:-7007}" @@
