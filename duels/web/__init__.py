"""What the API views of both apps share: signing in, input, errors, paging, limits and live streams."""
