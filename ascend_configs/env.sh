# shellcheck shell=bash
# The environment for Ascend. Every launcher sources it; source it yourself before calling `wukong` directly.
# A value that is already set stands. Without CANN it changes nothing that a CPU run reads.

# CANN_ENV names CANN's set_env.sh where it is in none of the usual places.
if [[ -n ${CANN_ENV:-} && ! -f $CANN_ENV ]]; then
    echo "error: $CANN_ENV: no such file, but CANN_ENV names it" >&2
    return 1
fi
if [[ -n ${CANN_ENV:-} || -z ${ASCEND_HOME_PATH:-} ]]; then
    for _cann in "${CANN_ENV:-}" {/usr/local,"${HOME:-}"}/Ascend/{cann,ascend-toolkit}/set_env.sh; do
        if [[ -f $_cann ]]; then
            # shellcheck source=/dev/null
            source "$_cann"
            break
        fi
    done
    unset _cann
fi

# Ranks finish compiling at different times, and the default wait for the slowest is two minutes.
export HCCL_CONNECT_TIMEOUT="${HCCL_CONNECT_TIMEOUT:-1800}"
# The other ranks wait inside a collective while rank 0 writes a checkpoint.
export HCCL_EXEC_TIMEOUT="${HCCL_EXEC_TIMEOUT:-3600}"
# On a host with several network cards, also set HCCL_SOCKET_IFNAME to the one that reaches the other nodes.
