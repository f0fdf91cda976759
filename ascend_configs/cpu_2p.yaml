# Two CPU processes on one machine: the data-parallel code that runs on Ascend, without an NPU.
device: cpu
ranks: 2
ranks_per_node: 2
threads: 1
precision: fp32
