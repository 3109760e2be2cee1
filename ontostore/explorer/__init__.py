"""The explorer: a read-only HTTP API on a store, and the pages that use it."""
