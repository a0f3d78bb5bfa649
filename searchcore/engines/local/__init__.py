"""Local search: engines that improve one whole answer by small moves."""
