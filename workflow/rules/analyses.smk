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


rule analyse_oracles:
    input:
        unpack(plan.inputs("analyse_oracles")),
    output:
        summary=layout.analysis("oracles"),
        histograms=layout.analysis("oracle_histograms"),
        lengths=layout.analysis("lengths"),
    log:
        layout.log("analyse_oracles"),
    conda:
        environment
    params:
        key=plan.key("analyse_oracles"),
    shell:
        "job {params.key:q} --log {log:q} --sentences {input.sentences:q} "
        "--labels {input.labels:q} --summary {output.summary:q} "
        "--histograms {output.histograms:q} --lengths {output.lengths:q}"
