"""The picks of a search that reads the references, shown as a ceiling for the other systems."""
