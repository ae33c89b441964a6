"""Oracles: searches for the sentences that best match a document's references."""

ORACLES = {
    "greedy": "extsum.oracles.greedy:greedy",
}
