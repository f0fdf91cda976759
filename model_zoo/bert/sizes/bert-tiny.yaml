# Random weights and a tokenizer trained on the data: for tests, with no download.
like: bert
model:
  text: {source: null, layers: 2, hidden_size: 96, heads: 4, intermediate_size: 192, vocabulary_size: 2000}
data: {lengths: [192]}
train: {epochs: 3, learning_rate: 1.0e-3, new_rate_factor: 1}
