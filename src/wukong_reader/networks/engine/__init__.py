"""Running networks: the device, the training step and loop, and what is stored."""
