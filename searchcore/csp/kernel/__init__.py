"""The constraint kernels. They take a model as arrays, so one compile serves every model."""
