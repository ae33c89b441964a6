rule train:
    input:
        unpack(plan.inputs("train")),
    output:
        weights=layout.weights,
        settings=layout.settings,
        curve=layout.curve,
    log:
        layout.log("train", "{corpus}", "{system}", "{seed}"),
    conda:
        environment
    threads: plan.training_threads
    resources:
        checkpoint=layout.checkpoint_of,
    params:
        key=plan.key("train"),
    shell:
        "job {params.key:q} --log {log:q} --ids {input.ids:q} --vocabulary {input.vocabulary:q} "
        "--table {input.table:q} --variants {input.variants:q} --labels {input.labels:q} "
        "--validation {input.validation:q} "
        "--rewards {input.rewards:q} --weights {output.weights:q} "
        "--settings {output.settings:q} --curve {output.curve:q} "
        "--checkpoint {resources.checkpoint:q}"


rule predict:
    input:
        unpack(plan.inputs("predict")),
    output:
        predictions=layout.predictions,
    log:
        layout.log("predict", "{corpus}", "{system}", "{split}"),
    conda:
        environment
    params:
        key=plan.key("predict"),
    shell:
        "job {params.key:q} --log {log:q} --sentences {input.sentences:q} "
        "--labels {input.labels:q} --weights {input.weights:q} --ids {input.ids:q} "
        "--vocabulary {input.vocabulary:q} --table {input.table:q} "
        "--variants {input.variants:q} --predictions {output.predictions:q}"


rule score:
    input:
        unpack(plan.inputs("score")),
    output:
        scores=layout.scores,
    log:
        layout.log("score", "{corpus}", "{system}", "{split}{against}"),
    conda:
        environment
    params:
        key=plan.key("score"),
    shell:
        "job {params.key:q} --log {log:q} --sentences {input.sentences:q} "
        "--predictions {input.predictions:q} --extracts {input.extracts:q} "
        "--scores {output.scores:q}"


rule export:
    input:
        unpack(plan.inputs("export")),
    output:
        file=layout.export,
    log:
        layout.log("export", "{corpus}", "{system}", "{split}.{ending}"),
    conda:
        environment
    params:
        key=plan.key("export"),
    shell:
        "job {params.key:q} --log {log:q} --scores {input.scores:q} --file {output.file:q}"


rule exports:
    input:
        plan.exports(),
