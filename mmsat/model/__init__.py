"""The model notation: its syntax tree, its parser and the built-in catalogue."""
