# UDoc that classifies each region by its image alone.
like: udoc
model:
  region: {text: false, position: false, layers: 0}
  polar_bias: false
  local_geometry: false
  word_shape: false
