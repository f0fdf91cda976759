# The spatial adapter comes before the layers. Pre-train this model, then fine-tune the result.
like: roberta
model: {adapter: pre}
tasks:
  pretrain:
    train: {freeze: [words]}
