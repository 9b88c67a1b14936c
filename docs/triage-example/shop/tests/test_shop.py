from shop import invoice, tax
from shop.cart import Cart


def test_due():
    assert Cart([4, 6]).due() == 12


def test_amount():
    assert invoice.amount(Cart([10])) == 15
