"""What can be fetched by name, and the cache that studies share."""
