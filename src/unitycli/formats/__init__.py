"""Readers and writers of file formats. Bytes go in and values come out; nothing here touches the disk."""
