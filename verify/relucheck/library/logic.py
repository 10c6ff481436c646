"""Lemmas on suprema, maxima and quantifiers."""

from relucheck.library.lemma import Lemma

LEMMAS: list[Lemma] = []
