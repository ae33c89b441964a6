# How the Snakemake workflow catalog shows extsum.
usage:
  mandatory-flags:
    desc: Install the package first, with `pip install .`. Jobs run in Snakemake's own environment.
    flags: ""
  software-stack-deployment:
    conda: false
    singularity: false
    singularity+conda: false
  report: false  # the workflow writes its own, results/report.html
