# PubLayNet as in the paper, for 8 devices: 32 pages a step. This is Table 4's vision row. For its other row, add
# --set layout.text=true, and put OCR files beside the images.
model: {name: wukong-base}
data: {boxes: word}
train: {epochs: 10, batch_size: 4, learning_rate: 4.0e-4, weight_decay: 4.0e-4}
