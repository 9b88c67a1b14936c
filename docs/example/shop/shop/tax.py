def total(net):
    """The price with tax."""
    return round(net * 1.2, 2)


def shipping_cost(weight, distance):
    return 0.5 * weight + 0.1 * distance
