"""Lemmas on limits, series and integrals."""

from relucheck.library.lemma import Lemma

LEMMAS: list[Lemma] = []
