"""The engines that look for paths from a start."""
