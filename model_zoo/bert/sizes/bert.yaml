# A text-only model. The other sizes here inherit these settings. A source's config.json decides the shapes.
model:
  family: bert
  text: {source: google-bert/bert-base-uncased, layers: 12, hidden_size: 768, heads: 12, intermediate_size: 3072, vocabulary_size: 30522, norm_epsilon: 1.0e-12}
  relative_bias: false
data: {boxes: word}
train: {epochs: 5, batch_size: 4, learning_rate: 3.0e-5, new_rate_factor: 10, new_boxes: true}
pretrain: {trc: 0, mrm: 0, tgm: 0}
