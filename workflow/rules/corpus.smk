rule fetch:
    output:
        receipt=layout.receipt,
    log:
        layout.log("fetch", "{download}"),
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


rule gather_labels:
    input:
        unpack(plan.inputs("gather_labels")),
    output:
        whole=layout.all_labels,
    log:
        layout.log("gather_labels", "{corpus}", "{labelling}"),
    conda:
        environment
    params:
        key=plan.key("gather_labels"),
    shell:
        "job {params.key:q} --log {log:q} --shards {input.shards:q} --whole {output.whole:q}"


rule gather_split:
    input:
        unpack(plan.inputs("gather_split")),
    output:
        whole=layout.split,
    log:
        layout.log("gather_split", "{corpus}", "{split}"),
    conda:
        environment
    params:
        key=plan.key("gather_split"),
    shell:
        "job {params.key:q} --log {log:q} --shards {input.shards:q} --whole {output.whole:q}"
