# The Newsroom study's settings. The corpus comes by request form (docs/corpora.md); put its files here:
#   snakemake --cores 8 all --configfile workflow/configs/newsroom.yaml
results: results-newsroom

run:
  corpora: [newsroom]
  experiments: [oracles, neusum]

corpora:
  newsroom:
    format: newsroom
    path: data/newsroom  # with train.jsonl.gz, dev.jsonl.gz and test.jsonl.gz
    sample: {train: 10000, valid: 2000, test: 1000}
    budget: {sentences: 3}
    sentence_limit: 20
    vectors: null        # embeddings start at random, and are learned
    model:
      embedding_size: 50
      min_count: 2
      encoder_size: 256
      extractor_size: 256
      mlp_size: 30
      dropout: 0.3
    neusum: {history: model, target: oracle, order: 1, temperature: 20, document_dropout: 0.2}
    training: {epochs: 200, learning_rate: 0.001, batch_size: 8, clip: null}
