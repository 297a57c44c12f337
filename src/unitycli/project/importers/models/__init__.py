"""Works out what Unity's ModelImporter makes of a model, from the file and its import settings."""
