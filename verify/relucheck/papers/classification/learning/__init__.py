"""The learning problem of this paper, as code. `relucheck.classification` offers its public names."""
