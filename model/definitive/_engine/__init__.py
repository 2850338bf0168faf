"""The graph of observables, its propagation and its history. It knows no param and no notation."""
