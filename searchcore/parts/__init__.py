"""The data structures that the engines' loops are made of."""
