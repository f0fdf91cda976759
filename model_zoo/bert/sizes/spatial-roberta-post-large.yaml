# The spatial adapter comes after the layers, so this model needs only fine-tuning.
like: roberta-large
model: {adapter: post}
