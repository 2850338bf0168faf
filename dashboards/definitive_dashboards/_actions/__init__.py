"""What a page may ask for. A `Session` carries out each request."""
