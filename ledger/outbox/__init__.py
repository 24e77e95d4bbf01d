"""Sending to other servers: where it may go, in which threads, when to try again, and webhooks."""
