"""NeuSum (Zhou et al. 2018), as the Newsroom study trains it."""
