from shop import tax


def amount(cart):
    return cart.due() + tax.total(2.5)


def label(price):
    return "$" + str(price)
