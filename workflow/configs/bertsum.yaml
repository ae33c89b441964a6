# BertSumExt as Liu and Lapata (2019) trained it, on all of CNN/DailyMail. It has not been run.
# docs/bertsum.md estimates its cost.
#
#   snakemake all --cores 32 --configfile workflow/configs/bertsum.yaml

results: results/bertsum

run:
  corpora: [cnndm]
  experiments: [published]

seeds: [1, 2, 3]

corpora:
  cnndm:
    format: cnndm
    drop_overlap: false  # the official splits stay whole
    tokenized: true
    protocol: full
    budget: {sentences: 3}
    oracle: {order: 2, measure: f1, sentences: 3}

systems:
  bertsum-ext:
    base: bertsum-cut
    training: {epochs: 6, batch_size: 35, learning_rate: 0.00002}  # about 50,000 steps
    finetune:
      model: google-bert/bert-base-uncased
      pooling: first
      document_layers: 2
      attention_dropout: 0.1
      learning_rate: 0.00002
      warm_up: 0.2
      decay: inverse-sqrt

experiments:
  published: {systems: [bertsum-ext+blocking, oracle], control: lead-3}
