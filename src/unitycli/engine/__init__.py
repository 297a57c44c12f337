"""What Unity is, as data and math: values, ids, the catalog of classes, built-in assets and geometry."""
