# Eight nodes, each with eight of the Ascend 910B (Atlas A2, 32 or 64 GB). Not yet run on an NPU.
device: ascend
ranks: 64
ranks_per_node: 8
jit_level: O0
precision: fp16
recompute: true
