"""Which classes exist and which fields they serialize, from the catalog and from the project's C# source."""
