import type { Guides } from "../guide.js";

export const SIGNAL_GUIDES: Guides = {
  "broken-coupling": {
    mend: "Make the matching edit in the coupled file.",
    example: `
@@ rates.py
 # LINT.IfChange
-RATE = 1.2
+RATE = 1.25
 # LINT.ThenChange(rates.sql)
@@ rates.sql
 SELECT net * 1.2 FROM orders;`,
  },
  "unmet-task": {
    mend: "Do what the task asks, or dismiss the finding with the reason why not.",
    task: "Rename `load_rows` to `read_rows`.",
    example: `
@@ export.py
 def load_rows():
-    return []
+    return list()`,
  },
  "outdated-stub": {
    mend: "Make the same edit in the other file, or generate the stub again.",
    example: `
@@ tax.py
-def gross(net):
+def gross(net, rate=1.2):
     return net * 1.2
@@ tax.pyi
 def gross(net: float) -> float: ...`,
  },
  "deprecated-use": {
    mend: "Move the remaining uses to the replacement.",
    example: `
@@ tax.ts
+/** @deprecated Use gross. */
 export const total = (net: number) => net * 1.2;
+export const gross = (net: number, rate: number) => net * rate;
@@ cart.ts
 import { total } from "./tax";
 export const due = total(40);`,
  },
  "drifted-value": {
    mend: "Write the new value, or refer to the constant by name.",
    example: `
@@ queue.py
-QUEUE_DEPTH = 1024
+QUEUE_DEPTH = 2048
@@ README.md
 \`QUEUE_DEPTH\` is 1024 by default.`,
  },
  "outdated-message": {
    mend: "Expect the new text, or record the snapshot again.",
    example: `
@@ accounts.py
 def withdraw(amount):
-    raise ValueError("the amount must not be negative")
+    raise ValueError("expected a positive number")
@@ tests/test_accounts.py
 def test_message(error):
     assert error == "the amount must not be negative"`,
  },
  "unregistered-member": {
    mend: "Add the new member beside its siblings.",
    example: `
@@ packing.py
 class Codec: ...
 class GzipCodec(Codec): ...
 class BrotliCodec(Codec): ...
 class SnappyCodec(Codec): ...
+class ZstdCodec(Codec): ...
@@ docs/codecs.md
 Choose \`GzipCodec\`, \`BrotliCodec\` or \`SnappyCodec\`.`,
  },
  "outdated-translation": {
    mend: "Make the same edit in this translation, or leave it to its translators and dismiss the finding.",
    example: `
@@ docs/en/start.md
-Welcome to the guide.
+Welcome to the manual.
@@ docs/fr/start.md
 Bienvenue dans le guide.`,
  },
  "new-orphan": {
    mend: "Delete what is no longer used.",
    example: `
@@ tax.py
 def _round_cents(amount):
     return round(amount, 2)
 def gross(net):
-    return _round_cents(net * 1.2)
+    return net * 1.2`,
  },
  "unfinished-migration": {
    mend: "Make the same rewrite in the remaining places.",
    example: `
@@ ci/lint.yml
-- uses: actions/checkout@v3
+- uses: actions/checkout@v4
@@ ci/build.yml
-- uses: actions/checkout@v3
+- uses: actions/checkout@v4
@@ ci/docs.yml
-- uses: actions/checkout@v3
+- uses: actions/checkout@v4
@@ ci/publish.yml
 - uses: actions/checkout@v3`,
  },
  "unedited-sibling": {
    mend: "Read the siblings' edit, and make it here too if it applies.",
    example: `
@@ platform/linux/build.mk
 TARGET = linux
+CFLAGS += -DUSE_WATCHDOG
@@ platform/macos/build.mk
 TARGET = macos
+CFLAGS += -DUSE_WATCHDOG
@@ platform/freebsd/build.mk
 TARGET = freebsd`,
  },
  "diverged-copy": {
    mend: "Make the same edit in the copy, or have both call one function.",
    example: `
@@ upload.py
 def upload(session, request):
     request.headers.update(session.defaults)
     request.attempts = session.retry_budget
-    response = session.send(request)
+    response = session.send(request, timeout=session.patience)
     response.raise_for_status(request)
     return response.decode(request.charset)
@@ download.py
 def download(session, request):
     request.headers.update(session.defaults)
     request.attempts = session.retry_budget
     response = session.send(request)
     response.raise_for_status(request)
     return response.decode(request.charset)`,
  },
  "missed-co-change": {
    mend: "Look at a commit that changed both files, and see whether its reason holds for this patch.",
  },
  "untouched-dependent": {
    mend: "Open the file, and see whether the change concerns it.",
    example: `
@@ shop/discounts.py
 def seasonal_discount(price, rules):
-    return price * rules.winter_rate
+    return price * rules.summer_rate + rules.flat_rebate
@@ shop/discounts_test.py
 def test_rate(rules):
     assert rules.summer_rate < rules.winter_rate
     assert rules.flat_rebate == 0`,
  },
};
