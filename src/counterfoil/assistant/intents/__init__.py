"""Recognises what a message asks for, having learnt from example wordings."""

from counterfoil.assistant.intents.classifier import Classifier, Classifiers, Guess
from counterfoil.assistant.intents.wordings import read_wordings

__all__ = ["Classifier", "Classifiers", "Guess", "read_wordings"]
