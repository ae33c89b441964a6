rule fetch_encoder:
    output:
        receipt=layout.encoder,
    log:
        layout.log("fetch_encoder", "{corpus}"),
    localrule: True
    conda:
        environment
    params:
        key=plan.key("fetch_encoder"),
    shell:
        "job {params.key:q} --log {log:q} --receipt {output.receipt:q}"


rule encode:
    input:
        unpack(plan.inputs("encode")),
    output:
        encodings=layout.encodings,
    log:
        layout.log("encode", "{corpus}", "{words}", "{shard}"),
    conda:
        environment
    params:
        key=plan.key("encode"),
    shell:
        "job {params.key:q} --log {log:q} --receipt {input.receipt:q} --tags {input.tags:q} "
        "--sentences {input.sentences:q} --encodings {output.encodings:q}"


rule gather_encodings:
    input:
        unpack(plan.inputs("gather_encodings")),
    output:
        table=layout.sentence_vectors,
        vocabulary=layout.sentence_rows,
    log:
        layout.log("gather_encodings", "{corpus}", "{words}"),
    conda:
        environment
    params:
        key=plan.key("gather_encodings"),
    shell:
        "job {params.key:q} --log {log:q} --shards {input.shards:q} --table {output.table:q} "
        "--vocabulary {output.vocabulary:q}"
