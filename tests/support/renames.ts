/** Generates small projects in which one function or method is renamed, with any of its uses left behind. */

import fc from "fast-check";

/** In these templates `FN` and `METHOD` stand for the two names, and `@` for the number of the file. */
interface Template {
  library: Record<string, string>;
  path: string;
  opening: string;
  /** Each is a line with one use. */
  uses: string[];
  closing: string;
  /** A file that has the old names for things of its own. */
  namesake: Record<string, string>;
}

const TEMPLATES: Record<string, Template> = {
  python: {
    library: {
      "lib.py": "def FN(net):\n    return net * 2\n\n\nclass Cart:\n    def METHOD(self):\n        return 1\n",
    },
    path: "use@.py",
    opening:
      "import lib\nimport lib as other\nfrom lib import Cart\nfrom lib import FN\nfrom lib import FN as short\n\n\ndef run(cart: Cart):\n    print(short(1))",
    uses: [
      "    FN(1)",
      "    lib.FN(2)",
      "    print(list(map(other.FN, [3])))",
      "    cart.METHOD()",
      "    Cart().METHOD()",
    ],
    closing: "",
    namesake: {
      "own.py":
        "def FN():\n    return 0\n\n\nclass Own:\n    def METHOD(self):\n        return FN()\n\n\nOwn().METHOD()\n",
    },
  },
  typescript: {
    library: {
      "lib.ts":
        "export function FN(net: number) {\n  return net * 2;\n}\nexport class Cart {\n  METHOD() {\n    return 1;\n  }\n}\n",
    },
    path: "use@.ts",
    opening:
      'import * as lib from "./lib";\nimport { Cart, FN } from "./lib";\nimport { FN as short } from "./lib";\nexport function run(cart: Cart) {\n  short(1);',
    uses: ["  FN(1);", "  lib.FN(2);", "  [3].map(lib.FN);", "  cart.METHOD();", "  new Cart().METHOD();"],
    closing: "}",
    namesake: {
      "own.ts": "function FN() {}\nexport class Own {\n  METHOD() {\n    FN();\n  }\n}\nnew Own().METHOD();\n",
    },
  },
  java: {
    library: {
      "shop/Cart.java":
        "package shop;\npublic class Cart {\n  public static int FN(int net) { return net * 2; }\n  public int METHOD() { return 1; }\n}\n",
    },
    path: "app/Use@.java",
    opening: "package app;\nimport shop.Cart;\nimport static shop.Cart.FN;\nclass Use@ {\n  void run(Cart cart) {",
    uses: [
      "    FN(1);",
      "    Cart.FN(2);",
      "    java.util.stream.IntStream.of(3).map(Cart::FN);",
      "    cart.METHOD();",
      "    new Cart().METHOD();",
    ],
    closing: "  }\n}",
    namesake: {
      "app/Own.java":
        "package app;\nclass Own {\n  static void FN() { new Own().METHOD(); }\n  void METHOD() { FN(); }\n}\n",
    },
  },
  go: {
    library: {
      "go.mod": "module shop\n",
      "lib/lib.go":
        "package lib\n\nfunc FN(net int) int { return net * 2 }\n\ntype Cart struct{}\n\nfunc (c Cart) METHOD() int { return 1 }\n",
    },
    path: "app/use@.go",
    opening: 'package app\n\nimport "shop/lib"\n\nfunc run@(cart *lib.Cart) {',
    uses: ["\tlib.FN(1)", "\t_ = lib.FN", "\tdefer cart.METHOD()", "\tlib.Cart{}.METHOD()"],
    closing: "}",
    namesake: {
      "own/own.go":
        "package own\n\ntype Own struct{}\n\nfunc FN() { Own{}.METHOD() }\n\nfunc (o Own) METHOD() { FN() }\n",
    },
  },
  c: {
    library: {
      "lib.h": "int FN(int net);\nstruct cart {\n  int (*METHOD)(void);\n};\n",
      "lib.c": '#include "lib.h"\nint FN(int net) { return net * 2; }\n',
    },
    path: "use@.c",
    opening: '#include "lib.h"\nvoid run@(struct cart *cart) {',
    uses: ["  FN(1);", "  { int (*pointer)(int) = &FN; }", "  cart->METHOD();", "  (*cart).METHOD();"],
    closing: "}",
    namesake: {
      "own.c":
        "struct own { int METHOD; };\nstatic int FN(struct own *own) { return own->METHOD; }\nint run(void) { return FN(0); }\n",
    },
  },
  cpp: {
    library: {
      "lib.hpp":
        "namespace shop {\ninline int FN(int net) { return net * 2; }\nstruct Cart {\n  int METHOD() { return 1; }\n};\n}\n",
    },
    path: "use@.cpp",
    opening: '#include "lib.hpp"\nusing namespace shop;\nvoid run@(Cart &cart, Cart *pointer) {',
    uses: ["  FN(1);", "  shop::FN(2);", "  cart.METHOD();", "  pointer->METHOD();"],
    closing: "}",
    namesake: {
      "own.cpp":
        "namespace own {\nstruct Own { void METHOD() {} };\nvoid FN() { Own own; own.METHOD(); }\n}\nvoid run() { own::FN(); }\n",
    },
  },
  rust: {
    library: {
      "Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n',
      "src/lib.rs":
        "pub mod own;\npub fn FN(net: u32) -> u32 { net * 2 }\npub struct Cart;\nimpl Cart {\n    pub fn METHOD(&self) -> u32 { 1 }\n}\n",
    },
    path: "examples/use@.rs",
    opening: "use shop::Cart;\nuse shop::FN;\nfn main() {\n    let cart: Cart = Cart;",
    uses: [
      "    FN(1);",
      "    shop::FN(2);",
      '    println!("{}", shop::FN(3));',
      "    cart.METHOD();",
      "    Cart::METHOD(&cart);",
    ],
    closing: "}",
    namesake: {
      "src/own.rs":
        "pub struct Own;\nimpl Own {\n    pub fn METHOD(&self) { FN() }\n}\npub fn FN() { Own::METHOD(&Own) }\n",
    },
  },
};

export const LANGUAGES = Object.keys(TEMPLATES);

export interface Rename {
  before: Record<string, string>;
  /** Every use, as `path:line`. */
  uses: string[];
  /** The project after the rename, but for the use at `undone`. */
  after(undone?: string): Record<string, string>;
}

const name = fc.constantFrom("Total", "Levy", "ComputeDuty", "Apply_rate_now", "Sum2", "Tot", "Gr\u00f6\u00dfe");

export function renames(language: string): fc.Arbitrary<Rename> {
  const { library, path, opening, uses, closing, namesake } = TEMPLATES[language];
  const bodies = fc.array(fc.array(fc.constantFrom(...uses, ""), { minLength: 1, maxLength: 5 }), {
    minLength: 1,
    maxLength: 3,
  });
  return fc
    .tuple(fc.constantFrom("FN", "METHOD"), fc.uniqueArray(name, { minLength: 3, maxLength: 3 }), bodies)
    .map(([slot, [old, fresh, other], lines]) => {
      const users = lines.map((body, index) =>
        [path, [opening, ...body, closing, ""].join("\n")].map((text) => text.replaceAll("@", `${index}`)),
      );
      const project = (nameAt: (place: string) => string) => {
        const fill = (file: string, text: string, isOwn: boolean) =>
          text
            .split("\n")
            .map((line, index) =>
              line.replace(/FN|METHOD/g, (each) =>
                each !== slot ? other : isOwn ? old : nameAt(`${file}:${index + 1}`),
              ),
            )
            .join("\n");
        return Object.fromEntries([
          ...[...Object.entries(library), ...users].map(([file, text]) => [file, fill(file, text, false)]),
          ...Object.entries(namesake).map(([file, text]) => [file, fill(file, text, true)]),
        ]);
      };
      return {
        before: project(() => old),
        uses: users.flatMap(([file, text]) =>
          text.split("\n").flatMap((line, index) => (line.includes(slot) ? `${file}:${index + 1}` : [])),
        ),
        after: (undone) => project((place) => (place === undone ? old : fresh)),
      };
    });
}
