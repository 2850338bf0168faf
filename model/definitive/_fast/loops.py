def quicken(working, plans):
    return None
