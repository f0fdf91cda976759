# A few minutes on `wukong synth --pages 500`, to see each objective beat its baseline before a long job.
# The losses, their weights and the masks are the paper's. `trc_positions` is our addition to the RoI head's input.
model: {name: wukong-tiny, dropout: 0}
data: {lengths: [96], overlap: 32}
train: {epochs: 10, batch_size: 8, learning_rate: 2.0e-3}
pretrain: {trc_positions: true, pyramid_level: 2, pyramid_width: 16, roi_width: 64, mrm_width: 64}
