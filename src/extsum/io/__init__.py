"""Storage, downloads and users' Python files."""
