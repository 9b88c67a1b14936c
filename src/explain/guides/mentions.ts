import type { Guides } from "../guide.js";

export const MENTION_GUIDES: Guides = {
  "stale-path": {
    mend: "Write the new path, which `leftout fix` does for a confirmed move. For a deleted file, remove the mention.",
    example: `
@@ scripts/deploy.sh -> tools/deploy.sh
 echo deploying
@@ Makefile
 release: ; sh scripts/deploy.sh`,
  },
  "stale-anchor": {
    mend: "Link to the new heading, or keep the old anchor for links from outside.",
    example: `
@@ docs/guide.md
-## Setup
+## Installation
@@ README.md
 See [the guide](docs/guide.md#setup).`,
  },
  "unlisted-file": {
    mend: "Add the file to the list that builds its neighbours.",
    example: `
@@ net/CMakeLists.txt
 add_library(net dns.c pool.c)
@@ net/dns.c
 int lookup;
@@ net/pool.c
 int size;
@@ net/retry.c
+int attempts;`,
  },
  "stale-qualified-name": {
    mend: "Write the name as it now resolves.",
    example: `
@@ shop/tax.py
-def total(net):
+def gross(net):
     return net * 1.2
@@ tests/test_cart.py
 from unittest import mock
 fake = mock.patch("shop.tax.total")`,
  },
  "stale-module-name": {
    mend: "Write the module's new dotted name.",
    example: `
@@ shop/tax.py -> shop/levies.py
 RATE = 1.2
@@ setup.cfg
 [tool:pytest]
 addopts = --cov=shop.tax`,
  },
  "stale-example": {
    mend: "Edit the example as you would any caller.",
    example: `
@@ tax.py
-def gross(net):
+def gross(net, rate):
     return net * 1.2
@@ README.rst
 >>> from tax import gross
 >>> gross(40)`,
  },
  "stale-member-name": {
    mend: "Write the member's new name in the string or template.",
    example: `
@@ cart.py
 class Cart:
-    def total(self):
+    def gross(self):
         return 40
@@ test_cart.py
 from unittest import mock
 from cart import Cart
 fake = mock.patch.object(Cart, "total")`,
  },
  "stale-doc-parameter": {
    mend: "Rename the parameter in the comment, or remove its entry.",
    example: `
@@ tax.py
-def gross(net):
+def gross(amount):
     """:param net: the price before tax"""`,
  },
  "stale-fixture-request": {
    mend: "Ask for the fixture by its new name, or move it to a `conftest.py` above the test.",
    example: `
@@ tests/conftest.py
 import pytest
 @pytest.fixture
-def full_cart():
+def filled_cart():
     return [40]
@@ tests/test_cart.py
 def test_size(full_cart):
     assert len(full_cart) == 1`,
  },
  "stale-key": {
    mend: "Use the new key. If deployed configs still have the old one, read both for a while.",
    example: `
@@ config.yaml
-retry_limit: 3
+retry_count: 3
 retry_delay: 5
@@ client.py
 def attempts(config):
     return config["retry_limit"]`,
  },
  "stale-mention": {
    mend: "Write the new name, or remove the sentence. Text about the past may stay: dismiss it as `intended`.",
    example: `
@@ tax.py
-def total_price(net):
+def gross_price(net):
     return net * 1.2
@@ README.md
 Tax is added by \`total_price\`.`,
  },
  "stale-data-field": {
    mend: "Rename or remove the key in the data.",
    example: `
@@ settings.py
 class Settings:
     host_name: str
     port_number: int
-    idle_limit: int
@@ server.toml
 host-name = "localhost"
 port-number = 80
 idle-limit = 5`,
  },
  "stale-object-key": {
    mend: "Stop reading the property, or give it again.",
    example: `
@@ chart.js
 const boxes = new Map();
 export function place(id, left) {
-  boxes.set(id, { left, label_x: left + 4 });
+  boxes.set(id, { left });
 }
 export const labelOf = (id) => boxes.get(id).label_x;`,
  },
  "stale-doc-signature": {
    mend: "Copy the new parameters into the document.",
    example: `
@@ cart.ts
-export function openCart(owner: string, limit: number) {}
+export function openCart(options: { owner: string }) {}
@@ docs/api.md
 ## openCart(owner, limit)`,
  },
  "stale-stored-patch": {
    mend: "Make the stored patch again on top of the new lines.",
    example: `
@@ pad.c
 int pad(int size) {
-    return size % 8;
+    return size % 16;
 }
@@ patches/no-padding.patch
 --- a/pad.c
 +++ b/pad.c
 @@ -1,3 +1,3 @@
  int pad(int size) {
 -    return size % 8;
 +    return 0;
  }`,
  },
};
