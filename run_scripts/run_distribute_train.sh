#!/usr/bin/env bash
# Train on this node's devices under msrun. The arguments are those of `wukong train`; the profile counts the ranks.
#
#   run_distribute_train.sh pretrain --data DIR --out MODEL --config pretrain-base --profile 910_8p
#
# With several nodes, run it on each with NODE_RANK and MASTER_ADDR set, or use run_cluster_train.sh.
# DRY_RUN=1 prints the msrun command. docs/papers/ascend.md lists the other variables.

# shellcheck source=run_scripts/common.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/common.sh"
exec "$PYTHON" "$ROOT/run_scripts/launcher/node.py" "$@"
