rule report:
    input:
        unpack(plan.inputs("report")),
    output:
        page=layout.report,
        plots=directory(layout.plots),
    log:
        layout.log("report"),
    conda:
        environment
    params:
        key=plan.key("report"),
    shell:
        "job {params.key:q} --log {log:q} --tables {input.tables:q} --analyses {input.analyses:q} "
        "--scores {input.scores:q} --predictions {input.predictions:q} --splits {input.splits:q} "
        "--labels {input.labels:q} --page {output.page:q} --plots {output.plots:q}"
