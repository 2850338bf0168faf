"""The state that a page shows, which is kept up to date as the model changes."""
