"""The page and the JSON endpoint behind `mmsat serve`."""
