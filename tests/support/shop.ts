/** The smallest half-done rename: `total` becomes `gross`, and the cart is left behind. */

export const SHOP = {
  "tax.py": "def total(net):\n    return net * 1.2\n",
  "cart.py": "from tax import total\ndue = total(40)\n",
};

export const RENAMED = { "tax.py": "def gross(net):\n    return net * 1.2\n" };

export const stalePlaces = (report): string[] =>
  report.findings
    .filter(({ status }) => status === "confirmed")
    .map(({ path, line }) => `${path}:${line}`)
    .sort();
