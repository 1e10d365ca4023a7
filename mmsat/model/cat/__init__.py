"""The notation of `.cat` files: herd's language of axioms."""
