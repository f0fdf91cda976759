#!/usr/bin/env bash
# Install into .venv with the test tools, then run the tests.
# --quick leaves out the slow tests and all downloads, and --all adds the sweeps. Other arguments are pytest's.
set -euo pipefail

# shellcheck source=run_scripts/install.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/install.sh"
install_project test
cd -- "$ROOT"
# MindSpore's compiler makes and frees millions of small objects: let malloc keep them at hand.
export GLIBC_TUNABLES=glibc.malloc.tcache_count=20000:glibc.malloc.mxfast=0:glibc.malloc.top_pad=67108864:glibc.malloc.hugetlb=1
# Most of the time goes into compiling graphs, on one core. A file's tests share theirs, so files stay whole.
exec pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder "$@"
