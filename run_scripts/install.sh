# shellcheck shell=bash
# Sourced by demo.sh and test.sh. `install_project [EXTRAS]` makes the checkout's .venv and puts it first on the PATH.

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

find_supported_python() {
    local candidate
    for candidate in ${PYTHON:+"$PYTHON"} python3.11 python3.12 python3; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "error: Python 3.11 or 3.12 is needed; install one, or name it in PYTHON" >&2
    return 1
}

install_project() {
    local python venv=$ROOT/.venv
    local stamp=$venv/installed-${1:-product}
    if [[ ! -x $venv/bin/pip ]]; then
        python=$(find_supported_python)
        "$python" -m venv "$venv"
    fi
    if [[ ! $stamp -nt $ROOT/setup.py || ! $stamp -nt $ROOT/requirements-reading.txt || ! $stamp -nt $ROOT/requirements-fields.txt ]]; then
        echo "installing into $venv, which takes a few minutes the first time" >&2
        (cd -- "$ROOT" && "$venv/bin/python" -m pip install --quiet --no-compile --editable ".${1:+[$1]}") >&2
        touch -- "$stamp"
    fi
    # Few of the installed modules are ever imported, so Python compiles those, once, and pip none.
    unset PYTHONDONTWRITEBYTECODE
    export PATH=$venv/bin:$PATH
}
