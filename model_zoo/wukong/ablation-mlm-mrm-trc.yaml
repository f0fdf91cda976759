# Table 2, third row.
model: {name: wukong-large}
data: {lengths: [512], boxes: word}
train: {epochs: 10, batch_size: 24, learning_rate: 1.0e-4, warmup: 0.1, weight_decay: 0.01, freeze: []}
pretrain: {mlm: 1, trc: 0.2, mrm: 1, tgm: 0}
