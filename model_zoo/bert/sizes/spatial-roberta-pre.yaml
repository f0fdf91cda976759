# Pre-train it, then fine-tune the result.
like: roberta
model: {adapter: pre}
tasks:
  pretrain:
    train: {freeze: [words]}
