"""Constructions that every statement may name. They are definitions like any user's."""

DEFINITIONS = """
identity_matrix(n) := [[ind(i == j) for j in 0..n-1] for i in 0..n-1];
"""
