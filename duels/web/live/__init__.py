"""Server-Sent Events. A view says what to watch, the poller reads it, and the hub hands out each change."""
