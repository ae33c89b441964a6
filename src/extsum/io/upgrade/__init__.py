"""What earlier releases stored, made into what today's would have. Nothing else knows of them."""
