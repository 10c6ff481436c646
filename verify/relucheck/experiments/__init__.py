"""Training runs of the paper's algorithm with certified errors, and the other computations behind Sections 5 and 6."""
