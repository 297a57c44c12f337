"""What we need of the operating system and of the user's account. It knows nothing of Unity or of a project."""
