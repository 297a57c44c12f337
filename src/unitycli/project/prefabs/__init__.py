"""Operations that span files: duplicating, saving as a prefab, and applying, reverting or unpacking instances."""
