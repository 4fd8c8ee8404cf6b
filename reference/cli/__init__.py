"""The command line: files in, tables and JSON out. It holds no mathematics."""
