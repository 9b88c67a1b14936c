from shop import tax


class Cart:
    def __init__(self, prices):
        self.prices = prices

    def total(self):
        return tax.total(sum(self.prices))
