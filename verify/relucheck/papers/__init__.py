"""The built-in papers. They hold declarations only, written with the public API."""
