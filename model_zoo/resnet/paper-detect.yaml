# Table 2 of the out-of-distribution study. It gives the steps, the rate and the batch size, and the rest is Detectron2's:
# the shapes, SGD, the weight decay, 1,000 steps of warm-up, and no clipping.
model: {name: resnet, image: {size: 896}}
detect: {channels: 256, width: 1024, anchor_ratios: [0.5, 1, 2], candidates: 2000, proposals: 384, objects: 128}
train:
  optimiser: sgd
  max_steps: 180000
  batch_size: 8
  learning_rate: 0.01
  new_rate_factor: 1
  warmup: 0.005556
  weight_decay: 1.0e-4
  clip_norm: 1.0e+6
  freeze: []
  save_every: 5000
