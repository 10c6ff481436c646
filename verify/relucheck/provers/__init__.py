"""Untrusted search for proofs and witnesses. Whatever it finds goes to the kernel, so a bug here costs an `unknown`."""
