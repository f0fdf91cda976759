#!/usr/bin/env bash
# Score a model on one device. The arguments are those of `wukong evaluate`.
#
#   run_eval.sh MODEL --data DIR --profile 910_1p --json

# shellcheck source=run_scripts/common.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/common.sh"
become_wukong evaluate "$@"
