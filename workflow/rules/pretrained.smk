stage = declared("fetch_encoder")


rule fetch_encoder:
    input:
        stale=stage.if_stale,
    output:
        receipt=stage.output.receipt,
    log:
        stage.log,
    localrule: True
    resources:
        mem_mb=stage.memory(1500),
        runtime=stage.minutes(60),
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("encode")


rule encode:
    input:
        receipt=stage.needs(rules.fetch_encoder.output.receipt),
        sentences=rules.segment.output.sentences,
        tags=stage.needs(rules.tag.output.tags),
        stale=stage.if_stale,
    output:
        encodings=stage.output.encodings,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory(2500, per_input_mb=5),
        runtime=stage.minutes(20, per_input_mb=15),
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("gather_encodings")


rule gather_encodings:
    input:
        shards=stage.needs(rules.encode.output.encodings),
        marks=stage.needs(rules.ingest.output.marks),
        stale=stage.if_stale,
    output:
        vectors=stage.output.vectors,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory(500, per_input_mb=0.05),
        runtime=stage.minutes(10, per_input_mb=0.01),
    params:
        key=stage.key,
    shell:
        "job {log:q}"
