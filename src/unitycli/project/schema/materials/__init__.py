"""The shaders of a project, and the properties that they give to materials."""
