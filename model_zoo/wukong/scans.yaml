# For a model that will read scans through another OCR than the one behind its labels.
# Every page is seen twice an epoch: with its given words, and with the built-in OCR's.
data:
  words: both
  augment: {split_lines: 0.2, merge_lines: 0.2, reorder: 0.25, jitter: 0.3, reframe: 1.0}
