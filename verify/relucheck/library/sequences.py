"""Lemmas on sequences and products."""

from relucheck.library.lemma import Lemma

LEMMAS: list[Lemma] = []
