"""Lemmas on random variables."""

from relucheck.library.lemma import Lemma

LEMMAS: list[Lemma] = []
