# Random weights and a tokenizer trained on the data: for tests, with no download.
like: udoc
model:
  text: {source: null, layers: 2, hidden_size: 96, heads: 4, intermediate_size: 192, vocabulary_size: 2000}
  image: {source: null, backbone: tiny, size: 224}
  region: {layers: 1, width: 64}
data: {lengths: [384]}
train: {epochs: 3, learning_rate: 1.0e-3, new_rate_factor: 1, bias_rate_factor: 10, freeze: []}
tasks:
  pretrain:
    train: {freeze: [text, image]}  # these produce the targets, which would collapse if they were trained
