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


rule analyse_picks:
    input:
        unpack(plan.inputs("analyse_picks")),
    output:
        overlap=layout.analysis("overlap"),
        positions=layout.analysis("positions"),
        picks=layout.analysis("picks"),
    log:
        layout.log("analyse_picks"),
    conda:
        environment
    params:
        key=plan.key("analyse_picks"),
    shell:
        "job {params.key:q} --log {log:q} --sentences {input.sentences:q} "
        "--predictions {input.predictions:q} --overlap {output.overlap:q} "
        "--positions {output.positions:q} --picks {output.picks:q}"


rule analyse_training:
    input:
        unpack(plan.inputs("analyse_training")),
    output:
        joined=layout.analysis("curves"),
        stopping=layout.analysis("stopping"),
    log:
        layout.log("analyse_training"),
    conda:
        environment
    params:
        key=plan.key("analyse_training"),
    shell:
        "job {params.key:q} --log {log:q} --curves {input.curves:q} --joined {output.joined:q} "
        "--stopping {output.stopping:q}"


rule analyse_words:
    input:
        unpack(plan.inputs("analyse_words")),
    output:
        coverage=layout.analysis("coverage"),
        ablated=layout.analysis("ablated"),
    log:
        layout.log("analyse_words"),
    conda:
        environment
    params:
        key=plan.key("analyse_words"),
    shell:
        "job {params.key:q} --log {log:q} --ids {input.ids:q} "
        "--vocabularies {input.vocabularies:q} --tags {input.tags:q} "
        "--coverage {output.coverage:q} --ablated {output.ablated:q}"
