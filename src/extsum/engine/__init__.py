"""From a study to jobs: stages, their keys and resources, and all that knows Snakemake."""
