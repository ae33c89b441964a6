"""From the probes' cases to rows and findings."""
