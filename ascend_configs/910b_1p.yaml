# One Ascend 910B (Atlas A2, 32 or 64 GB). Not yet run on an NPU.
device: ascend
ranks: 1
ranks_per_node: 1
jit_level: O0
precision: fp16
recompute: true
