"""Lessons: steps shown beside the workbench. docs/teaching.md gives the format of their files."""
