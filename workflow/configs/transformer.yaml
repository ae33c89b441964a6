# A fine-tuned transformer beside a small model, on the CNN sample of samples.yaml.
# It needs the extra `bertsum`. Put the data in `data/`, or give its place in a file of your own:
#
#   snakemake all --cores 2 --configfile workflow/configs/transformer.yaml paths.yaml

results: results/transformer

run:
  corpora: [cnn]
  experiments: [beside-lead, beside-avg-rnn, position-or-content]

corpora:
  cnn:
    format: cnndm
    path: data/cnn.tar.xz
    tokenized: true
    split: {redraw: true, valid: 0.06, test: 0.2}
    shards: 4

seeds: [1, 2, 3]
meteor: {implementation: none}

systems:
  minilm: {base: bertsum, training: {epochs: 2}}
  # The sizes of `avg-rnn` in samples.yaml.
  small-avg-rnn:
    base: avg-rnn
    model: {extractor_size: 64}
    training: {epochs: 5, learning_rate: 0.001, average_weights: true}

experiments:
  beside-lead: {systems: [minilm], control: lead}
  beside-avg-rnn: {systems: [minilm], control: small-avg-rnn}
  position-or-content: {systems: [minilm, small-avg-rnn, lead], probes: [shuffle], documents: 150}
