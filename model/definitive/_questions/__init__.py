"""Questions, which change nothing: `why`, what the last change did, what-ifs and goal seek."""
