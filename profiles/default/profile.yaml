# Snakemake loads this by itself, under any --profile of yours. No result depends on it.
# It lets the same command go on after a failure or a kill; see docs/reruns.md.

logger: extsum           # progress and findings; --verbose gives Snakemake's own output
keep-going: true
nolock: true             # Snakemake's lock outlives a kill. extsum refuses a second run itself
ignore-incomplete: true  # outputs appear whole or not at all, and have checksums
scheduler: greedy        # the default takes longer to choose a job than a restored job runs
