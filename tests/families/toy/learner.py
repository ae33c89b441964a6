"""Scores each sentence alone, and learns by plain gradient descent with a falling rate."""

import logging

import torch
from torch import nn

from extsum.families.kedzie.loss import TaggingLoss, WeightedLikelihood, read_labels
from extsum.nn.network import WordNetwork
from extsum.nn.training.learner import WordLearner
from extsum.text.selection import by_score


class ToyNetwork(WordNetwork):
    def forward(self, batch, labels=None):
        return self.encoder(self.embedding(batch.tokens, batch.sentences))[:, 0]

    def rank(self, batch):
        return [by_score(scores.numpy()) for scores in batch.documents.split(self(batch))]


class Descent:
    def __init__(self, network):
        self.network = network

    @torch.no_grad()
    def step(self, learning_rate):
        logging.getLogger("extsum").debug("descends at %.4f", learning_rate)
        for parameter in self.network.parameters():
            parameter -= learning_rate * parameter.grad
            parameter.grad = None

    def state(self):
        return {}


class ToyLearner(WordLearner):
    def network(self, table):
        hidden = self.model["hidden"]
        layers = nn.Linear(table.shape[1], hidden), nn.Tanh(), nn.Linear(hidden, 1)
        return ToyNetwork(self.embedding(table), nn.Sequential(*layers))

    def loss(self, lesson):
        y = read_labels(lesson.files["labels"], lesson.documents, lesson.indices)
        return TaggingLoss(y, WeightedLikelihood(y, 1, False, "cpu"), forced_epochs=0)

    def optimiser(self, network, training):
        return Descent(network)

    def schedule(self, training, steps):
        return lambda step: training["learning_rate"] * (1 - step / steps)
