"""Training: loss functions, optimizers, and the training loop `fit`."""
