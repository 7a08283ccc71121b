"""Tools that work on a graph or a model: `grad`, `gradcheck`, `explain`, `save` and `load`."""
