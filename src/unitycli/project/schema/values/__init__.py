"""Reads the serialized data of one object as typed values, and writes values back into it."""
