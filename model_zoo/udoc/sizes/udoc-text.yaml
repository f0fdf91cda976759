# UDoc that classifies each region by its text alone.
like: udoc
model:
  region: {vision: false, position: false, layers: 0}
  polar_bias: false
  local_geometry: false
  word_shape: false
