# shellcheck shell=bash
# Sourced by the launchers: sets ROOT (the checkout), the Ascend environment, and PYTHON.

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

# Before the strict mode, which CANN's own script does not survive.
# shellcheck source=ascend_configs/env.sh
source "$ROOT/ascend_configs/env.sh" || exit 1
set -euo pipefail

has_wukong() {
    "$1" -P -c 'import wukong_reader' 2>/dev/null
}

find_python() {
    local candidate
    if [[ -n ${PYTHON:-} ]]; then
        has_wukong "$PYTHON" && return
        echo "error: $PYTHON: PYTHON names it, but it cannot import wukong_reader" >&2
        exit 1
    fi
    for candidate in python python3 "$ROOT/.venv/bin/python"; do
        if has_wukong "$candidate"; then
            PYTHON=$candidate
            return
        fi
    done
    echo "error: neither the active Python nor $ROOT/.venv has wukong_reader; install it, or set PYTHON" >&2
    exit 1
}

# The command takes this shell's place, so signals and the exit code need no passing on.
become_wukong() {
    local command=("$PYTHON" -P -m wukong_reader "$@")
    if [[ ${DRY_RUN:-0} != 0 ]]; then
        printf '%q ' "${command[@]}"
        echo
        exit
    fi
    exec "${command[@]}"
}

find_python
