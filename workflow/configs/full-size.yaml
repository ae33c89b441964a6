# The study of docs/results.md: both papers' models at their own sizes, on their own test sets.
# Put the data in `data/`, or give its place in a file of your own:
#
#   snakemake all --cores 2 --configfile workflow/configs/full-size.yaml paths.yaml

results: results/full-size

run:
  corpora: [cnndm, cnndm-lg, cnndm-10k, test-halves, ami]

seeds: [1, 2, 3]
meteor: {implementation: none}
training: {precision: auto}

corpora:
  cnndm: &cnndm  # the official splits, as tables
    path: &news {train: data/cnndm-train.jsonl.xz, valid: data/cnndm-valid.jsonl.xz, test: data/cnndm-test.jsonl.xz}
    columns: {text: article, summary: reference}
    paper_corpus: cnndm
    tokenized: true
    shards: 4
    training: {patience: 3}
    experiments: [news, shuffle, nouns, signals, position, curve, zhou]
  cnndm-lg:  # the same, with a vector for each word, as GloVe has
    <<: *cnndm
    vectors: en_core_web_lg
    seeds: [1]
    experiments: [vectors]
  cnndm-10k:  # the same news, with the sizes of the Newsroom study
    path: *news
    columns: {text: article, summary: reference}
    tokenized: true
    shards: 2
    sample: {train: 10000}
    sentence_limit: 20
    vectors: null
    training: {patience: 2}
    experiments: [neusum, history]
  # It learns from test stories, so it gives no result. It asks why `cnndm` is below the paper.
  test-halves:
    path: data/cnndm-test.jsonl.xz
    columns: {text: article, summary: reference}
    tokenized: true
    shards: 1
    split: {valid: 0.1, test: 0.45}
    sentence_limit: 50
    training: {patience: 3}
    experiments: [halves, shuffled-halves]
  ami:
    format: ami
    path: data/ami.tar.xz
    paper_corpus: ami
    shards: 1
    training: {patience: 6}
    experiments: [meetings, learned, shuffle, nouns, signals]

systems:
  own-history: {base: neusum-adaptive, neusum: {history: model}}
  oracle-history: {base: neusum-adaptive, neusum: {history: oracle}}
  neusum-zhou:  # near to Zhou et al. (2018); docs/departures.md has what differs
    base: neusum
    neusum: {history: oracle, target: human, order: 2}
    oracle: {method: forward-adaptive, order: 2, window: 50}
    model: {encoder_size: 128, mlp_size: 256}
    training: {batch_size: 64, patience: 2}

experiments:
  history:  # it chooses a default, so it leaves the test split alone
    systems: [oracle-history, lead-3]
    control: own-history
    budget: {sentences: 3}
    split: valid
  halves: {systems: [avg-seq2seq], control: lead, train_sizes: [500, 1500]}
  shuffled-halves: {systems: [avg-seq2seq+shuffled], control: lead, train_sizes: [500]}
  zhou: {systems: [neusum-zhou], control: lead, budget: {sentences: 3}}
  vectors: {systems: [avg-seq2seq+shuffled], control: lead}
  news: {systems: [lead, avg-seq2seq, concepts, oracle], control: avg-rnn}
  meetings:
    systems: [lead, avg-seq2seq, avg-cheng-lapata, avg-summarunner, concepts, oracle]
    control: avg-rnn
  learned: {systems: [avg-rnn+learned], control: avg-rnn}
  nouns: {systems: [avg-rnn+no-nouns], control: avg-rnn}
  position: {systems: [lead, concepts, avg-seq2seq, avg-rnn]}
  curve: {systems: [concepts, avg-rnn], control: lead, train_sizes: [100, 1000, 10000]}
