"""Neural summarisers. They import only torch, numpy and numba."""
