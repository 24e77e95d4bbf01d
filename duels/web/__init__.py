"""HTTP and console plumbing, shared with tournaments."""
