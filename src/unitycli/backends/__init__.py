"""The two implementations of the port, and the choice between them."""
