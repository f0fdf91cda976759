#!/usr/bin/env bash
# Train on one device. The arguments are those of `wukong train`.
#
#   ASCEND_RT_VISIBLE_DEVICES=3 run_standalone_train.sh entities --data DIR --out MODEL --profile 910_1p

# shellcheck source=run_scripts/common.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/common.sh"
become_wukong train "$@"
