# One token a word, and no image: the encoder of wukong-invoice. It starts from random weights, with no download.
model:
  text: {layers: 4, hidden_size: 96, heads: 6, intermediate_size: 256, vocabulary_size: 2000}
  dropout: 0.05
  relative_bias: false
  text_only: true
  whole_words: true
  gap_bias: true
  word_facts: true
data:
  lengths: [192, 512]
  overlap: 100
  augment: {hide_tokens: 0.05, split_lines: 0.15, merge_lines: 0.15, jitter: 0.3}
train:
  epochs: 6
  batch_size: 6
  learning_rate: 2.0e-3
  warmup: 0.05
  bias_rate_factor: 5
