"""The real programs, and the configs that they are asked about."""
