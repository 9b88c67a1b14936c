from shop import tax
from shop.cart import Cart


def invoice(cart: Cart, kilograms, kilometres):
    fee = tax.total(2.5)
    return cart.total() + fee + tax.shipping_cost(kilograms, kilometres)
