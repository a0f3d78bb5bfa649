"""The engines that only a model can use, besides backtracking, and what each makes of the model."""
