/**
 * The parts of Python's standard library through which a repository's values most often pass. A parameter without an
 * annotation is not judged. An `async def` gives what awaiting it gives, and so do `__anext__` and `__aenter__`.
 */

import type { Stubs } from "../typing.js";
import { FACTORY_FUNCTIONS, FACTORY_METHODS, VALUE_TYPES } from "./value-types.js";

type Rows = Record<string, string>;

/** From the names that share each signature. One that is no parameter list is the type of an attribute. */
const table = (rows: Rows, indent = "") =>
  Object.entries(rows)
    .flatMap(([names, shape]) => {
      const signature = indent ? shape.replace("(", shape.includes("()") ? "(self" : "(self, ") : shape;
      const line = (name: string) => (/^[([]/.test(shape) ? `def ${name}${signature}: ...` : `${name}: ${shape}`);
      return names
        .trim()
        .split(/\s+/)
        .map((name) => indent + line(name));
    })
    .join("\n");

const type = (heading: string, members: Rows = {}) => `class ${heading}:\n${table(members, " ") || " pass"}`;

const aliases = (rows: Rows) =>
  Object.entries(rows)
    .map(([name, meant]) => `type ${name} = ${meant}`)
    .join("\n");

const ANY = "(*args: object, **options: object)";

/** `str` and `bytes` mirror each other. */
const textMethods = (text: string): Rows => ({
  __init__: ANY,
  "capitalize lower swapcase title upper": `() -> ${text}`,
  "strip lstrip rstrip": `(chars: ${text} | None = ...) -> ${text}`,
  "center ljust rjust zfill": `(width: int, fill: ${text} = ...) -> ${text}`,
  "removeprefix removesuffix": `(affix: ${text}) -> ${text}`,
  "expandtabs translate": `(*args, **options) -> ${text}`,
  replace: `(old: ${text}, new: ${text}, count: int = ...) -> ${text}`,
  join: `(parts: Iterable[${text}]) -> ${text}`,
  "split rsplit": `(sep: ${text} | None = ..., maxsplit: int = ...) -> list[${text}]`,
  splitlines: `(keepends: bool = ...) -> list[${text}]`,
  "partition rpartition": `(sep: ${text}) -> tuple[${text}, ${text}, ${text}]`,
  "startswith endswith": `(affix: ${text} | tuple[${text}, ...], *bounds) -> bool`,
  "count find index rfind rindex": "(part, *bounds) -> int",
  "isalnum isalpha isascii isdigit islower isspace istitle isupper": "() -> bool",
});

const builtins = [
  type("function"),
  type("int", { __init__: ANY, "bit_length bit_count": "() -> int", to_bytes: `${ANY} -> bytes` }),
  type("bool(int)"),
  type("float", { __init__: ANY, is_integer: "() -> bool" }),
  type("str(Sequence[str])", {
    ...textMethods("str"),
    "format format_map casefold": `${ANY} -> str`,
    encode: "(encoding: str = ..., errors: str = ...) -> bytes",
    "isdecimal isidentifier isnumeric isprintable": "() -> bool",
  }),
  type("bytes(Sequence[int])", {
    ...textMethods("bytes"),
    "decode hex": "(encoding: str = ..., errors: str = ...) -> str",
  }),
  type("tuple[T](Sequence[T])", { __init__: "(items: Iterable[T] = ...)" }),
  type("range(Sequence[int])", { __init__: "(*bounds: int)", "start stop step": "int" }),
  type("list[T](MutableSequence[T])", {
    __init__: "(items: Iterable[T] = ...)",
    copy: "() -> list[T]",
    sort: "(*, key: Callable[[T], object] = ..., reverse: object = ...) -> None",
  }),
  type("frozenset[T](AbstractSet[T])", {
    __init__: "(items: Iterable[T] = ...)",
    "copy difference intersection symmetric_difference union": "(*others) -> frozenset[T]",
    "issubset issuperset": "(other) -> bool",
  }),
  type("set[T](MutableSet[T])", {
    __init__: "(items: Iterable[T] = ...)",
    "copy difference intersection symmetric_difference union": "(*others) -> set[T]",
    "difference_update intersection_update symmetric_difference_update": "(*others) -> None",
    update: "(*others: Iterable[T]) -> None",
    "issubset issuperset": "(other) -> bool",
  }),
  type("dict[K, V](MutableMapping[K, V])", { __init__: ANY, copy: "() -> dict[K, V]" }),
  table({
    "len hash id ord": "(value: object) -> int",
    "repr ascii format input": `${ANY} -> str`,
    "chr bin hex oct": "(number: int) -> str",
    "all any callable hasattr isinstance issubclass": `${ANY} -> bool`,
    "print setattr delattr": `${ANY} -> None`,
    getattr: `${ANY} -> Any`,
    abs: "[T](value: T) -> T",
    divmod: "[T](value: T, by) -> tuple[T, T]",
    sum: "[T](items: Iterable[T], start=...) -> T",
    "iter reversed": "[T](items: Iterable[T]) -> Iterator[T]",
    sorted: "[T](items: Iterable[T], *, key: Callable[[T], object] = ..., reverse: object = ...) -> list[T]",
    enumerate: "[T](items: Iterable[T], start: int = ...) -> Iterator[tuple[int, T]]",
    filter: "[T](keeps: Callable[[T], object] | None, items: Iterable[T]) -> Iterator[T]",
    map: "[T, R](change: Callable[[T], R], items: Iterable[T]) -> Iterator[R]",
    next: "[T](items: Iterator[T]) -> T",
    zip: "[A, B](a: Iterable[A], b: Iterable[B], *, strict=...) -> Iterator[tuple[A, B]]",
    "min max": "[T](items: Iterable[T], *, key: Callable[[T], object] = ..., default: T = ...) -> T",
  }),
  table({
    next: "[T, D](items: Iterator[T], default: D) -> T | D",
    zip: "[A, B, C](a: Iterable[A], b: Iterable[B], c: Iterable[C], *, strict=...) -> Iterator[tuple[A, B, C]]",
    "min max": "[T](a: T, b: T, *others: T, key: Callable[[T], object] = ...) -> T",
  }),
];

const typing = [
  type("Iterable[T](Protocol)", { __iter__: "() -> Iterator[T]" }),
  type("Iterator[T](Iterable[T], Protocol)", { __next__: "() -> T" }),
  type("Generator[T](Iterator[T], Protocol)", { "send throw": "(*args) -> T", close: "()" }),
  type("AsyncIterable[T](Protocol)", { __aiter__: "() -> AsyncIterator[T]" }),
  type("AsyncIterator[T](AsyncIterable[T], Protocol)", { __anext__: "() -> T" }),
  type("AsyncGenerator[T](AsyncIterator[T], Protocol)", { "asend athrow": "(*args) -> T", aclose: "()" }),
  type("Awaitable[T](Protocol)", { __await__: "()" }),
  type("Coroutine[Y, S, T](Awaitable[T], Protocol)"),
  type("ContextManager[T](Protocol)", { "__enter__ __aenter__": "() -> T" }),
  type("Collection[T](Iterable[T], Protocol)", { __len__: "() -> int", __contains__: "(item: object) -> bool" }),
  type("Sequence[T](Collection[T], Protocol)", { __getitem__: "(index) -> T", "count index": `${ANY} -> int` }),
  type("MutableSequence[T](Sequence[T], Protocol)", {
    __setitem__: "(index, item: T) -> None",
    "append remove": "(item: T) -> None",
    insert: "(index: int, item: T) -> None",
    extend: "(items: Iterable[T]) -> None",
    pop: "(index: int = ...) -> T",
    "clear reverse": "() -> None",
  }),
  type("AbstractSet[T](Collection[T], Protocol)", { isdisjoint: "(other) -> bool" }),
  type("MutableSet[T](AbstractSet[T], Protocol)", {
    "add discard remove": "(item: T) -> None",
    pop: "() -> T",
    clear: "() -> None",
  }),
  type("Mapping[K, V](Collection[K], Protocol)", {
    __getitem__: "(key: K) -> V",
    keys: "() -> AbstractSet[K]",
    values: "() -> Collection[V]",
    items: "() -> AbstractSet[tuple[K, V]]",
    get: "(key: K) -> V | None",
    " get": "[D](key: K, default: D) -> V | D",
  }),
  type("MutableMapping[K, V](Mapping[K, V], Protocol)", {
    __setitem__: "(key: K, value: V) -> None",
    pop: "(key: K) -> V",
    " pop": "[D](key: K, default: D) -> V | D",
    popitem: "() -> tuple[K, V]",
    setdefault: "(key: K, default: V = ...) -> V",
    "clear update": `${ANY} -> None`,
  }),
  type("NamedTuple(tuple)", { _replace: `${ANY} -> Self`, _asdict: "() -> dict[str, Any]" }),
  type("TypedDict(MutableMapping[str, Any])", { copy: "() -> Self" }),
  aliases({
    "List[T]": "list[T]",
    "Tuple[T]": "tuple[T, ...]",
    "Set[T]": "set[T]",
    "FrozenSet[T]": "frozenset[T]",
    "Dict[K, V]": "dict[K, V]",
    "Deque[T]": "deque[T]",
    "DefaultDict[K, V]": "defaultdict[K, V]",
    "AsyncContextManager[T]": "ContextManager[T]",
    "Pattern[T]": "re.Pattern[T]",
    "Match[T]": "re.Match[T]",
    LiteralString: "str",
    Text: "str",
  }),
];

const collections = [
  type("deque[T](MutableSequence[T])", {
    __init__: "(items: Iterable[T] = ..., maxlen=...)",
    appendleft: "(item: T) -> None",
    popleft: "() -> T",
  }),
  type("defaultdict[K, V](dict[K, V])"),
  type("OrderedDict[K, V](dict[K, V])"),
  type("Counter[K](dict[K, int])", {
    "update subtract": "(items=..., **counts) -> None",
    "__add__ __sub__ __and__ __or__ __xor__": "(other) -> Counter[K]",
    "__lt__ __le__ __gt__ __ge__": "(other) -> bool",
  }),
];

const re = [
  type("Match[T]", { "start end": "(group=...) -> int", span: "(group=...) -> tuple[int, int]" }),
  type("Pattern[T]", { "match search fullmatch": "(text: T, *bounds) -> Match[T] | None" }),
  table({ compile: "[T](pattern: T, flags=...) -> Pattern[T]", escape: "[T](text: T) -> T" }),
];

const pathlib = [
  type("PurePath", {
    "name stem suffix": "str",
    parent: "Self",
    "__truediv__ __rtruediv__ joinpath relative_to with_name with_stem with_suffix": "(*parts, **options) -> Self",
    as_posix: "() -> str",
  }),
  type("Path(PurePath)", {
    "absolute expanduser resolve": "(strict=...) -> Self",
    "exists is_dir is_file": "(**options) -> bool",
    "glob iterdir rglob": "(*patterns, **options) -> Iterator[Self]",
    read_text: "(*args, **options) -> str",
    read_bytes: "() -> bytes",
  }),
];

/** The direct subclasses of each builtin exception. */
const exceptions = Object.entries({
  BaseException: "Exception SystemExit KeyboardInterrupt",
  Exception: `ArithmeticError AssertionError AttributeError EOFError ImportError LookupError NameError OSError RuntimeError
    StopIteration SyntaxError TypeError ValueError`,
  ArithmeticError: "OverflowError ZeroDivisionError",
  ImportError: "ModuleNotFoundError",
  LookupError: "IndexError KeyError",
  OSError: "ConnectionError FileExistsError FileNotFoundError NotADirectoryError PermissionError TimeoutError",
  RuntimeError: "NotImplementedError RecursionError",
}).flatMap(([parent, names]) => names.split(/\s+/).map((name) => type(`${name}(${parent})`)));

const itertools = table({
  chain: "[T](*parts: Iterable[T]) -> Iterator[T]",
  "cycle islice": "[T](items: Iterable[T], *bounds) -> Iterator[T]",
  pairwise: "[T](items: Iterable[T]) -> Iterator[tuple[T, T]]",
  groupby: "[T, K](items: Iterable[T], key: Callable[[T], K] = ...) -> Iterator[tuple[K, Iterator[T]]]",
});

/** Both `queue` and `asyncio` have one, and an `async def` is typed by what awaiting it gives. */
const QUEUE = type("Queue[T]", { "get get_nowait": "(*args, **options) -> T" });

function valueType(heading: string): string {
  const factory = (name: string) => ` @classmethod\n def ${name}(cls, *parts, **options) -> Self: ...`;
  const factories = FACTORY_METHODS[heading]?.split(" ").map(factory);
  return factories ? [`class ${heading}:`, ...factories].join("\n") : type(heading);
}

/** The special methods of operators, which are judged by a table and not by name. */
const OPERATORS = [..."add sub mul truediv floordiv mod pow and or xor lshift rshift".split(" ")]
  .flatMap((name) => [`__${name}__`, `__r${name}__`, `__i${name}__`])
  .join(" ");
const VALUE = `${OPERATORS} __lt__ __le__ __gt__ __ge__ __format__ __sizeof__ __getnewargs__ __class_getitem__`;
const NUMBER = `${VALUE} as_integer_ratio conjugate imag real is_integer __abs__ __bool__ __ceil__ __divmod__ __float__
  __floor__ __int__ __neg__ __pos__ __round__ __trunc__`;
const ABSTRACT = "register __class_getitem__ __abstractmethods__ __subclasshook__";

const whole = (module: string, rows: Rows) =>
  Object.entries(rows).flatMap(([names, members]) =>
    names.split(" ").map((name) => [`${module}.${name.replace(/\(.*/, "")}`, members]),
  );

export const PYTHON_STUBS: Stubs = {
  modules: {
    builtins: [...builtins, type("BaseException"), ...exceptions].join("\n"),
    typing: typing.join("\n"),
    collections: collections.join("\n"),
    copy: table({ "copy deepcopy": "[T](value: T, memo=...) -> T" }),
    enum: [type("Enum", { name: "str", value: "Any" }), type("IntEnum(int, Enum)"), type("StrEnum(str, Enum)")].join(
      "\n",
    ),
    asyncio: QUEUE,
    heapq: table({ heappop: "[T](heap: list[T]) -> T" }),
    itertools,
    queue: QUEUE,
    random: table({ choice: "[T](items: Sequence[T]) -> T" }),
    pathlib: pathlib.join("\n"),
    re: re.join("\n"),
    ...Object.fromEntries(
      Object.entries(VALUE_TYPES).map(([module, rows]) => [
        module,
        [...Object.keys(rows).map(valueType), table(FACTORY_FUNCTIONS[module] ?? {})].join("\n"),
      ]),
    ),
  },
  prelude: ["builtins", "typing"],
  homeOf: (module) => (module === "typing_extensions" || module === "collections.abc" ? "typing" : undefined),
  whole: Object.fromEntries([
    ...whole("builtins", {
      "int bool": `${NUMBER} denominator from_bytes numerator __index__ __invert__`,
      float: `${NUMBER} from_number fromhex hex`,
      str: `${VALUE} maketrans`,
      bytes: `${VALUE} fromhex maketrans __bytes__ __buffer__`,
      "tuple range list frozenset set": VALUE,
      dict: `${VALUE} fromkeys __reversed__`,
    }),
    ...whole("collections", {
      deque: `${VALUE} copy extendleft maxlen rotate __copy__`,
      defaultdict: "default_factory __copy__ __missing__",
      OrderedDict: "move_to_end",
      Counter: "elements most_common total __missing__ __neg__ __pos__",
    }),
    ...Object.entries(VALUE_TYPES).flatMap(([module, rows]) => whole(module, rows)),
    ...whole("re", {
      Pattern: "findall finditer flags groupindex groups pattern prefixmatch scanner split sub subn __copy__",
    }),
    ...whole("enum", {
      Enum: `_name_ _value_ _missing_ _ignore_ _order_ _sort_order_ _generate_next_value_ _add_alias_ _add_value_alias_
        _member_map_ _member_names_ _member_type_ _value2member_map_ __members__ __objclass__ __bool__ __format__
        __call__ __contains__ __getitem__ __iter__ __len__ __reversed__`,
    }),
    ...whole("pathlib", {
      PurePath: `anchor drive parents parser parts root suffixes as_uri full_match is_absolute is_relative_to is_reserved
        match with_segments __bytes__ __fspath__ __lt__ __le__ __gt__ __ge__ __format__ __class_getitem__`,
      Path: `chmod copy copy_into cwd from_uri group hardlink_to home info is_block_device is_char_device is_fifo is_junction
        is_mount is_socket is_symlink lchmod link_to lstat mkdir move move_into open owner readlink rename replace rmdir
        samefile stat symlink_to touch unlink walk write_bytes write_text __enter__ __exit__`,
    }),
    ...whole("typing", {
      "Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator Collection": ABSTRACT,
      "Sequence Mapping": `${ABSTRACT} __reversed__`,
      "MutableSequence MutableMapping": "__delitem__ __iadd__",
      "AbstractSet MutableSet": VALUE,
      NamedTuple: "_fields _field_defaults _make __match_args__ __replace__",
      TypedDict: `${VALUE} fromkeys __required_keys__ __optional_keys__ __total__`,
    }),
  ]),
};
