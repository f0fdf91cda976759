# DocVQA, in the paper's reading order. The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base}
data: {order: columns, boxes: word}
qa: {match: false, abstain: false}  # Every question has an answer, so a guess beats none.
train: {epochs: 10, batch_size: 8, learning_rate: 3.0e-5}
