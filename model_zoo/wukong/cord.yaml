# CORD receipts: there are many pages, each with few words.
data: {lengths: [64, 128, 512]}
train: {epochs: 3, batch_size: 4}
