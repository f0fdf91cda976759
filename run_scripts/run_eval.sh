#!/usr/bin/env bash
# Score a model. The arguments are those of `wukong evaluate`. With a profile of several devices, this node's share
# the pages.
#
#   run_eval.sh MODEL --data DIR --profile 910_8p --json

# shellcheck source=run_scripts/common.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/common.sh"
if [[ $* == *profile* ]]; then
    exec "$PYTHON" "$ROOT/run_scripts/launcher/evaluation.py" "$@"
fi
become_wukong evaluate "$@"
