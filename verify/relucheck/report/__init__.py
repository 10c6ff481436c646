"""What a run found, and its report: index.html, results.json, the tables of verdicts and the certificates."""
