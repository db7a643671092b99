"""Pictures on a matplotlib Figure. The screen and the exports share them."""
