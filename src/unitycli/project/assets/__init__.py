"""Assets as whole files: their types, and creating, copying, moving and deleting them."""
