"""The engines that walk every simple path, depth first."""
