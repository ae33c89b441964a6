# It has no output, so it runs whenever it is asked for.
rule check_gpu:
    log:
        layout.log("check_gpu"),
    retries: 0
    conda:
        environment
    params:
        key=plan.key("check_gpu"),
    shell:
        "job {params.key:q} --log {log:q}"
