"""The engines' native loops. They are compiled together with a problem's methods, never run."""
