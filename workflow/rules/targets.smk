rule exports:
    input:
        target("exports"),


# Each experiment is a target: `snakemake --cores 8 ablation`.
for experiment in plan.study.experiments:

    rule:
        name:
            experiment
        input:
            target(experiment),
