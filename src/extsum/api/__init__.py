"""What `extsum.__all__` names: probe, score, label, compare, load and Summarizer."""
