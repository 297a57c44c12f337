"""Finds what the build and the Editor reach, and so which assets nothing needs."""
