"""Oracles: searches for the sentences that best match a document's references."""

ORACLES = {
    "greedy": "extsum.oracles.greedy:greedy",
    "greedy-within": "extsum.oracles.greedy:greedy_within",
    "exact": "extsum.oracles.exact:exact",
    "exhaustive": "extsum.oracles.exhaustive:exhaustive",
    "k-best": "extsum.oracles.k_best:k_best",
    "forward": "extsum.oracles.forward:forward",
    "forward-adaptive": "extsum.oracles.forward:forward_adaptive",
}

# The Newsroom study's searches, with their defaults. They follow no protocol and count no words.
NEWSROOM_SEARCHES = {
    "exhaustive": {"window": 10, "sentences": 4},
    "k-best": {"window": 0, "sentences": 10},
    "forward": {"window": 20, "sentences": 3},
    "forward-adaptive": {"window": 20, "sentences": 10},
}

# The libraries whose version can change what a search picks.
LIBRARIES = {"exact": ("highspy",)}
