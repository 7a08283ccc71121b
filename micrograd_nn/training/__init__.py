"""Training: a loss says how wrong a model is, an optimizer steps downhill, `fit` repeats it."""
