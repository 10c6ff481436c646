"""Lemmas on finite sums, vectors and matrices."""

from relucheck.library.lemma import Lemma

LEMMAS: list[Lemma] = []
