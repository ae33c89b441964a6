"""What earlier releases stored, made into what today's would have."""
