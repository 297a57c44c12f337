"""Assets as whole files: listing, creating, copying, moving and deleting them."""
