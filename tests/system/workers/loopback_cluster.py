"""A Ray cluster of one node that contacts nothing but itself. It prints its address, and ends with standard input."""

import os
import sys

OFFLINE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Otherwise Ray replaces 127.0.0.1 with the address from which it would reach a public name server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}

if __name__ == "__main__":
    os.environ.update(OFFLINE)

    from ray._private.node import Node
    from ray._private.parameter import RayParams

    class Head(Node):
        def start_api_server(self, **_):
            """Even with no dashboard and no statistics, it asks for cloud metadata and reports that they are off."""

    assert hasattr(Node, "start_api_server")
    head = Head(
        RayParams(
            node_ip_address="127.0.0.1",
            temp_dir=sys.argv[1],
            num_cpus=2,
            num_gpus=0,
            resources={"TPU": 0},  # Ray would ask for cloud metadata about any that it found.
            memory=8 * 10**9,
            object_store_memory=10**8,
            include_dashboard=False,
            include_log_monitor=False,
            no_monitor=True,
            min_worker_port=0,
            max_worker_port=0,
        ),
        head=True,
    )
    print(head.gcs_address, flush=True)
    sys.stdin.read()
