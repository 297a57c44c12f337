"""Changes one hierarchy and the documents of its file together."""
