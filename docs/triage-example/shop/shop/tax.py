def total(net):
    """The price with tax."""
    return round(net * 1.2, 2)
