# One process on the CPU, even where an NPU is present.
device: cpu
ranks: 1
ranks_per_node: 1
precision: fp32
