"""What Unity's importers make of a file, as far as the file and its `.meta` file show it."""
