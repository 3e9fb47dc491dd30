"""One module or package an analysis. None imports another."""
