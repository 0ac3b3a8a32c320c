"""The language server: requests, open files and the wire format."""
