"""Makes the data that files store follow a change in code: a renamed field, class, method or tag."""
