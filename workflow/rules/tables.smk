rule table:
    input:
        unpack(plan.inputs("table")),
    output:
        files=layout.table(),
    log:
        layout.log("table", "{experiment}"),
    conda:
        environment
    params:
        key=plan.key("table"),
    shell:
        "job {params.key:q} --log {log:q} --scores {input.scores:q} --files {output.files:q} "
        "--documents {input.documents:q}"


# Each experiment is a target: `snakemake --cores 8 ablation`.
for experiment in plan.study.experiments:

    rule:
        name:
            experiment
        input:
            layout.table(experiment),
            layout.table("corpora"),


rule describe:
    input:
        unpack(plan.inputs("describe")),
    output:
        files=layout.table("corpora"),
        label_positions=layout.analysis("label_positions"),
        skipped=layout.analysis("skipped"),
    log:
        layout.log("describe"),
    conda:
        environment
    params:
        key=plan.key("describe"),
    shell:
        "job {params.key:q} --log {log:q} --notices {input.notices:q} "
        "--sentences {input.sentences:q} --labels {input.labels:q} --files {output.files:q} "
        "--label_positions {output.label_positions:q} --skipped {output.skipped:q}"
