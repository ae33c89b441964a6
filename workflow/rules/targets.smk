rule exports:
    input:
        target("exports"),


# Each experiment is a target: `snakemake --cores 8 ablation`.
for experiment in this_run.header.targets:

    rule:
        name:
            experiment
        input:
            target(experiment),
