"""Neural summarisers. They import only torch, numpy and numba."""

# Models whose extractor does more than give each sentence a logit.
NETWORKS = {
    "neusum": "extsum.models.neusum:NeuSum",
}
