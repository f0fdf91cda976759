#!/usr/bin/env bash
# Start run_distribute_train.sh over ssh on every host of a file, one host a line, the master first.
#
#   run_cluster_train.sh HOSTFILE pretrain --data DIR --out MODEL --config pretrain-base --profile 910_64p
#
# The checkout, the Python, the working directory and the data must have the same paths on every host.
# DRY_RUN=1 prints the ssh commands.

# shellcheck source=run_scripts/common.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/common.sh"
exec "$PYTHON" "$ROOT/run_scripts/launcher/cluster.py" "$@"
