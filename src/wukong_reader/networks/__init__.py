"""The two papers in MindSpore: layers, encoders, tasks, batching, and the engine that trains and runs them."""
