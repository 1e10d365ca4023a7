"""The scripts behind every published figure. README.md here says how to run them."""
