# LayoutLM is BERT with the `pre` adapter. Its checkpoint supplies trained box embeddings.
like: bert
model:
  text: {source: microsoft/layoutlm-base-uncased}
  adapter: pre
