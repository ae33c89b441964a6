"""From a user's config to the jobs of a study. Only the Snakefile and the commands import this."""
