like: bert
model:
  text: {source: FacebookAI/roberta-base, vocabulary_size: 50265, norm_epsilon: 1.0e-5}
classify: {tanh_layer: true}  # for classify.head=plain
