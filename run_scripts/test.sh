#!/usr/bin/env bash
# Install into .venv with the test tools, then run the tests. The arguments are pytest's.
set -euo pipefail

# shellcheck source=run_scripts/install.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/install.sh"
install_project test
cd -- "$ROOT"
# Most of the time goes into compiling graphs, on one core. A file's tests share theirs, so files stay whole.
exec pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder "$@"
