# Fine-tuning on RVL-CDIP as in the out-of-distribution study, for any --model.
# The study does not say whether its batch size of 50 is per device. AdamW with no weight decay is its Adam.
model: {name: spatial-roberta-pre, polar_bias: false, local_geometry: false, word_shape: false}
data: {hold_out: [letter, form, scientific_report, presentation], augment: {shift_picture: 0}}
train: {epochs: 30, batch_size: 50, learning_rate: 2.0e-5, new_rate_factor: 1, bias_rate_factor: 1, weight_decay: 0, freeze: []}
classify: {head: plain}
gate: {scorer: knn10, bank: null}
