"""Tools that read a graph or a model: `grad`, `gradcheck`, `explain`, `save` and `load`."""
