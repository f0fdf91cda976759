# Entity recognition on FUNSD as in the out-of-distribution study:
# all 149 forms and every weight are trained, and a region's box is its only geometric feature.
model: {name: udoc, polar_bias: false, local_geometry: false, word_shape: false}
data: {validation: 0}
train: {epochs: 100, batch_size: 8, learning_rate: 1.0e-5, new_rate_factor: 1, weight_decay: 0, freeze: []}
gate: {scorer: knn10, bank: null}
