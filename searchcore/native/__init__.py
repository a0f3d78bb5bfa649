"""The native back end: the compiler, its cache, the kernels and their drivers."""
