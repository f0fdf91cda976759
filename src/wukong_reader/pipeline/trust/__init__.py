"""Whether to trust a prediction: the gate, and the one `decide` that gives a verdict. The scorers are in `ood`."""
