# Table 2, first row. The paper lowers the learning rate here, since 1e-4 gave NaN.
model: {name: wukong-large}
data: {lengths: [512], boxes: word}
train: {epochs: 10, batch_size: 24, learning_rate: 1.0e-5, warmup: 0.1, weight_decay: 0.01, freeze: []}
pretrain: {mlm: 1, trc: 0, mrm: 0, tgm: 0}
