rule embed:
    input:
        unpack(plan.inputs("embed")),
    output:
        ids=layout.ids,
        vocabulary=layout.vocabulary,
        table=layout.vectors,
        validation=layout.validation,
    log:
        layout.log("embed", "{corpus}"),
    conda:
        environment
    params:
        key=plan.key("embed"),
    shell:
        "job {params.key:q} --log {log:q} --sentences {input.sentences:q} --ids {output.ids:q} "
        "--vocabulary {output.vocabulary:q} --table {output.table:q} "
        "--validation {output.validation:q}"


rule tag:
    input:
        unpack(plan.inputs("tag")),
    output:
        tags=layout.tags,
    log:
        layout.log("tag", "{corpus}", "{shard}"),
    conda:
        environment
    params:
        key=plan.key("tag"),
    shell:
        "job {params.key:q} --log {log:q} --sentences {input.sentences:q} " "--tags {output.tags:q}"


rule variant:
    input:
        unpack(plan.inputs("variant")),
    output:
        variant=layout.variant,
    log:
        layout.log("variant", "{corpus}", "{variant}"),
    conda:
        environment
    params:
        key=plan.key("variant"),
    shell:
        "job {params.key:q} --log {log:q} --shards {input.shards:q} " "--variant {output.variant:q}"


rule reward:
    input:
        unpack(plan.inputs("reward")),
    output:
        ids=layout.rewards,
    log:
        layout.log("reward", "{corpus}", "{labelling}+{limit}"),
    conda:
        environment
    params:
        key=plan.key("reward"),
    shell:
        "job {params.key:q} --log {log:q} --sentences {input.sentences:q} "
        "--labels {input.labels:q} --ids {output.ids:q}"
