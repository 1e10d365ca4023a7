"""The notation of `.model` files: families of views."""
