# The paper's Chinese pre-training: 8 million pages on 64 devices.
model: {name: wukong-large-zh}
data: {lengths: [512], boxes: word, tokenise: lines}
train: {epochs: 10, batch_size: 24, learning_rate: 1.0e-4, warmup: 0.1, weight_decay: 0.01, freeze: []}
pretrain: {mlm: 1, trc: 0.2, mrm: 1, tgm: 1}
