"""Reads FBX files: binary ones of version 7, and ASCII ones of versions 6 and 7."""

from unitycli.formats.fbx.scene import read_fbx

__all__ = ["read_fbx"]
