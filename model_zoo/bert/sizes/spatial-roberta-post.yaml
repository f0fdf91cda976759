# Needs fine-tuning only.
like: roberta
model: {adapter: post}
