# Receipts: many pages, each of few words.
data: {lengths: [64, 128, 512]}
train: {epochs: 3, batch_size: 4}
