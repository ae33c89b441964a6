run: {experiments: [pooling]}
encoders:
  max: {file: docs/examples/max_pool.py, name: MaxPool, options: {size: 64}}
extractors:
  linear: {file: docs/examples/max_pool.py, name: Linear}
systems:
  bigram-labels:
    base: avg-rnn+learned
    training: {learning_rate: 0.001}
    oracle: {order: 2}
experiments:
  pooling:
    systems: [max-linear, bigram-labels]
    control: lead
    split: valid
