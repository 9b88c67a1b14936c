import type { Guides } from "../guide.js";

export const CODE_GUIDES: Guides = {
  "broken-syntax": {
    mend: "Close the bracket, or resolve the conflict.",
    example: `
@@ cart.ts
-export const due = gross(40);
+export const due = gross(40;`,
  },
  "stale-import": {
    mend: "Import from the new place, which `leftout fix` does where there is one. For a deleted module, replace what it supplied.",
    example: `
@@ tax.py -> levies.py
 RATE = 1.2
@@ cart.py
 from tax import RATE`,
  },
  "stale-reference": {
    mend: "Use the new name, which `leftout fix` does for a rename. If others depend on the old one, keep it as an alias.",
    example: `
@@ tax.py
-def total(net):
+def gross(net):
     return net * 1.2
@@ cart.py
 import tax
 due = tax.total(40)`,
  },
  "unresolved-reference": {
    mend: "Correct the spelling, import the name, or add the declaration that the patch assumes.",
    example: `
@@ tax.py
 def gross(net):
     return net * 1.2
@@ cart.py
 import tax
+due = tax.gros(40)`,
  },
  "missing-argument": {
    mend: "Pass the argument, or give the parameter a default.",
    example: `
@@ tax.py
-def gross(net):
+def gross(net, rate):
     return net * 1.2
@@ cart.py
 from tax import gross
 due = gross(40)`,
  },
  "extra-argument": {
    mend: "Drop the argument, or pass it under the parameter's new name.",
    example: `
@@ tax.py
-def gross(net, rate):
+def gross(net):
     return net * 1.2
@@ cart.py
 from tax import gross
 due = gross(40, rate=1.1)`,
  },
  "shifted-argument": {
    mend: "Put the arguments in the new order, or pass them by name.",
    example: `
@@ tax.py
-def gross(net, rate):
+def gross(rate, net):
     return net * rate
@@ cart.py
 from tax import gross
 def due(net, rate):
     return gross(net, rate)`,
  },
  "argument-type": {
    mend: "Pass a value of the new type.",
    example: `
@@ users.go
 package shop
-func Find(key string) {}
+func Find(key int) {}
@@ cart.go
 package shop
 func owner() { Find("ada") }`,
  },
  "result-count": {
    mend: "Take every result, and handle a new error where it arises.",
    example: `
@@ tax.go
 package shop
-func Rate() int { return 20 }
+func Rate() (int, error) { return 20, nil }
@@ cart.go
 package shop
 func due() int {
     rate := Rate()
     return rate
 }`,
  },
  "mismatched-value": {
    mend: "Convert the value, or change the type that receives it.",
    example: `
@@ user.go
 package shop
 type Key struct{ Text string }
-type User struct{ ID string }
+type User struct{ ID Key }
@@ guest.go
 package shop
 var guest = User{ID: "guest"}`,
  },
  "missing-await": {
    mend: "Await the call, and make the function around it async too.",
    example: `
@@ store.py
-def save(cart):
+async def save(cart):
     print(cart)
@@ cart.py
 from store import save
 def close(cart):
     save(cart)`,
  },
  "called-property": {
    mend: "Drop the parentheses from a property, or add them to a method.",
    example: `
@@ cart.py
 class Cart:
+    @property
     def size(self) -> int:
         return 3
@@ till.py
 from cart import Cart
 count = Cart().size()`,
  },
  "inaccessible-member": {
    mend: "Go through what is still visible, or widen the declaration's visibility again.",
    example: `
@@ Tax.java
 class Tax {
-    static int rate() { return 20; }
+    private static int rate() { return 20; }
 }
@@ Cart.java
 class Cart {
     int due() { return Tax.rate(); }
 }`,
  },
  "orphaned-override": {
    mend: "Rename the method as its parent was renamed. If the parent is gone, remove the method or its override mark.",
    example: `
@@ store.py
 class Store:
-    def save(self, cart):
+    def persist(self, cart):
         raise NotImplementedError
@@ disk.py
 from store import Store
 class Disk(Store):
     def save(self, cart):
         print(cart)`,
  },
  "mismatched-override": {
    mend: "Give the override the new signature, and decide what it does with each new parameter.",
    example: `
@@ Store.java
 interface Store {
-    void save(String cart);
+    void save(String cart, boolean force);
 }
@@ Disk.java
 class Disk implements Store {
     @Override public void save(String cart) {}
 }`,
  },
  "missing-implementation": {
    mend: "Implement the member in each type, mocks included, or give it a default body.",
    example: `
@@ Store.java
 interface Store {
+    void close();
 }
@@ Disk.java
 class Disk implements Store {}`,
  },
  "missing-field": {
    mend: "Give the field a value, or make it optional.",
    example: `
@@ cart.ts
 export interface Cart {
   owner: string;
+  currency: string;
 }
@@ guest.ts
 import type { Cart } from "./cart";
 export const empty: Cart = { owner: "guest" };`,
  },
  "mismatched-definition": {
    mend: "Make the same edit on the other side.",
    example: `
@@ tax.h
-int gross(int net);
+int gross(long net);
@@ tax.c
 #include "tax.h"
 int gross(int net) { return net * 2; }`,
  },
};
