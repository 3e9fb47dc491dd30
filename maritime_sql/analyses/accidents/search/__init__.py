"""The immune genetic algorithm, vectorised over the population."""
