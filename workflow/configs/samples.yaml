# The small models of docs/results.md, for the questions that full-size.yaml leaves out.
#
# Put the data in `data/`, or give its place in a file of your own:
#
#   snakemake all --cores 2 --configfile workflow/configs/samples.yaml paths.yaml

results: results/samples

run:
  corpora: [cnn, ami, pmc]

corpora:
  cnn:
    format: cnndm
    path: data/cnn.tar.xz
    tokenized: true
    split: {redraw: true, valid: 0.06, test: 0.2}  # only 66 of the stories are official test stories
    shards: 4
    experiments: [extractors, encoders, learned]
  ami:
    format: ami
    path: data/ami.tar.xz
    paper_corpus: ami
    shards: 1
    experiments: [encoders]
  pmc:
    format: jats
    path: data/pmc.tar.xz
    split: {valid: 0.08, test: 0.25}
    shards: 4
    experiments: [baselines, extractors, encoders, learned, shuffle]

seeds: [1, 2, 3, 4, 5]
meteor: {implementation: none}
model: {encoder_size: 32, filter_maps: [32, 32, 32], extractor_size: 64}
training: {learning_rate: 0.001, average_weights: true, patience: 5}

experiments:
  extractors:
    systems: [lead, avg-seq2seq, avg-cheng-lapata, avg-summarunner]
    control: avg-rnn
  encoders: {systems: [rnn-rnn, cnn-rnn], control: avg-rnn}
  learned: {systems: [avg-rnn+learned], control: avg-rnn}
  # These two are made only as targets, and need the extra `pretrained`.
  pretrained: {systems: [pretrained-rnn], control: avg-rnn}
  pretrained-shuffle: {systems: [pretrained-rnn+shuffled], control: pretrained-rnn}
