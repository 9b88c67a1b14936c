from shop import tax


class Cart:
    def __init__(self, prices):
        self.prices = prices

    def due(self):
        return tax.total(sum(self.prices))
