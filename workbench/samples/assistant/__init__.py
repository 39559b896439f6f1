"""The sample assistant. Each added method brings its tables and statements from one module."""
