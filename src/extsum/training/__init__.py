"""Token ids, training and trained runs."""

# The losses of `extsum.models.NETWORKS`.
LOSSES = {
    "neusum": "extsum.training.neusum_loss:neusum_loss",
}
