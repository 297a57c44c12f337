"""The port's primitives as a connected Editor answers them, one module for each subject."""
