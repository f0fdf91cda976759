# RVL-CDIP as in the paper, for 8 devices.
model: {name: wukong-base}
data: {boxes: word}
train: {epochs: 10, batch_size: 24, learning_rate: 5.0e-5, warmup: 0.1, weight_decay: 0.01}
