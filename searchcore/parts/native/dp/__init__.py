"""The kernels of `dp`: the twins of `engines.dp`."""
