rule fetch:
    output:
        receipt=layout.receipt,
    log:
        layout.log("fetch", "{download}"),
    localrule: True
    conda:
        environment
    params:
        key=plan.key("fetch"),
    shell:
        "job {params.key:q} --log {log:q} --receipt {output.receipt:q}"


rule ingest:
    input:
        unpack(plan.inputs("ingest")),
    output:
        documents=layout.documents,
        notices=layout.notices,
    log:
        layout.log("ingest", "{corpus}"),
    conda:
        environment
    params:
        key=plan.key("ingest"),
    shell:
        "job {params.key:q} --log {log:q} "
        "--documents {output.documents:q} --notices {output.notices:q}"


rule segment:
    input:
        unpack(plan.inputs("segment")),
    output:
        sentences=layout.sentences,
    log:
        layout.log("segment", "{corpus}", "{shard}"),
    conda:
        environment
    params:
        key=plan.key("segment"),
    shell:
        "job {params.key:q} --log {log:q} --documents {input.documents:q} "
        "--sentences {output.sentences:q}"


rule label:
    input:
        unpack(plan.inputs("label")),
    output:
        labels=layout.labels,
    log:
        layout.log("label", "{corpus}", "{labelling}", "{shard}"),
    conda:
        environment
    params:
        key=plan.key("label"),
    shell:
        "job {params.key:q} --log {log:q} --sentences {input.sentences:q} "
        "--labels {output.labels:q}"
