# Its box embeddings are what the adapter adds before the layers, and come trained.
like: bert
model:
  text: {source: microsoft/layoutlm-base-uncased}
  adapter: pre
