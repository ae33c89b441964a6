# The study of Kedzie, McKeown and Daumé (2018): 21 models on six corpora, with five seeds each.
#
# NYT and DUC are licensed. Give their paths in a file of your own, and check the data first:
#
#   snakemake baselines --cores 32 --configfile workflow/configs/paper.yaml paths.yaml
#   snakemake all --cores 32 --configfile workflow/configs/paper.yaml paths.yaml
#
# docs/corpora.md shows paths.yaml. The other four are downloaded, unless they have a path too.
# Each corpus gets its filter, split, budget, sentence limit and batch size from `format` and
# `paper_corpus`. Layer sizes and training settings are extsum's defaults, which are the paper's.

results: results/paper

run:
  corpora: [cnndm, nyt, duc, reddit, ami, pubmed]
  experiments: [baselines, architectures, embeddings, ablation, shuffle]

seeds: [3423452, 8747842, 2347283, 7234821, 5247881]
vectors: glove.6B.200d
meteor: {implementation: "1.5"}  # needs Java
device: auto

# The official splits stay whole, as in the paper. A finding that copies could explain is void.
corpora:
  cnndm: {format: cnndm, paper_corpus: cnndm, drop_overlap: false, tokenized: true}
  nyt: {format: nyt, paper_corpus: nyt, drop_overlap: false}
  duc: {format: duc, paper_corpus: duc, drop_overlap: false}
  reddit: {format: reddit, paper_corpus: reddit, drop_overlap: false}
  ami: {format: ami, paper_corpus: ami, drop_overlap: false}
  # Only the authors' copy tells which articles they drew. To draw your own from PubMed Central:
  # {format: jats, path: ..., sample: 25000}
  pubmed: {format: nnsum, paper_corpus: pubmed, drop_overlap: false, download: nnsum-pubmed}
