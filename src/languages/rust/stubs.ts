/**
 * The parts of Rust's standard library through which a repository's values most often pass. They are simpler than the
 * real ones: an associated type is a type argument, every adapter gives the trait `Iterator` itself, a builtin type's
 * methods stand in a trait that it borrows, and `_` is whatever the caller asks for.
 */

import type { Stubs } from "../typing.js";
import { UNLISTED_MEMBERS } from "./standard-members.js";

/** Declares several functions or methods with one signature. */
const fns = (names: string, signature: string) =>
  names
    .split(/\s+/)
    .map((name) => `fn ${name}${signature};`)
    .join("\n");

const prefixed = (prefix: string, names: string) => names.replace(/\w+/g, `${prefix}_$&`);

const ASCII_TESTS = `is_ascii ${prefixed("is_ascii", "digit hexdigit alphabetic alphanumeric whitespace control")}`;

const NUMBERS = `
trait Integer {
  const MIN: Self; const MAX: Self;
  ${fns(`min max rem_euclid div_ceil ${prefixed("wrapping", "add sub mul")} ${prefixed("saturating", "add sub mul")}`, "(self, other: Self) -> Self")}
  ${fns(prefixed("checked", "add sub mul div rem"), "(self, other: Self) -> Option<Self>")}
  ${fns(prefixed("overflowing", "add sub mul"), "(self, other: Self) -> (Self, bool)")}
  ${fns("abs signum swap_bytes next_power_of_two", "(self) -> Self")}
  ${fns("pow rotate_left rotate_right", "(self, count: u32) -> Self")}
  ${fns("count_ones leading_zeros trailing_zeros", "(self) -> u32")}
  ${fns("from_be_bytes from_le_bytes", "(bytes: [u8; _]) -> Self")}
  ${fns("to_be_bytes to_le_bytes", "(self) -> [u8; _]")}
  ${fns(`is_power_of_two is_positive is_negative ${ASCII_TESTS}`, "(self) -> bool")}
  fn clamp(self, low: Self, high: Self) -> Self;
  fn from_str_radix(digits: &str, radix: u32) -> Result<Self, _>;
}
trait Float {
  const MIN: Self; const MAX: Self; const EPSILON: Self;
  ${fns("abs sqrt floor ceil round trunc fract sin cos tan exp ln recip", "(self) -> Self")}
  ${fns("min max powf", "(self, other: Self) -> Self")}
  ${fns("is_nan is_finite is_infinite", "(self) -> bool")}
  fn clamp(self, low: Self, high: Self) -> Self;
}
trait Bool {
  fn then<T>(self, make: impl FnOnce() -> T) -> Option<T>;
  fn then_some<T>(self, value: T) -> Option<T>;
}
trait Char {
  ${fns(`${prefixed("is", "alphabetic alphanumeric whitespace control lowercase uppercase")} ${ASCII_TESTS}`, "(self) -> bool")}
  ${fns("to_ascii_lowercase to_ascii_uppercase", "(&self) -> char")}
  fn len_utf8(self) -> usize;
  fn from_u32(code: u32) -> Option<char>;
  fn to_digit(self, radix: u32) -> Option<u32>;
}
trait Unlisted {}`;

const SIZED = "fn len(&self) -> usize; fn is_empty(&self) -> bool;";

const TEXT = `
trait Str {
  ${SIZED}
  ${fns("trim trim_start trim_end", "(&self) -> &str")}
  ${fns("to_lowercase to_uppercase to_ascii_lowercase to_ascii_uppercase", "(&self) -> String")}
  ${fns("contains starts_with ends_with", "(&self, pattern: _) -> bool")}
  ${fns("find rfind", "(&self, pattern: _) -> Option<usize>")}
  ${fns("get strip_prefix strip_suffix", "(&self, pattern: _) -> Option<&str>")}
  ${fns("trim_matches trim_start_matches trim_end_matches", "(&self, pattern: _) -> &str")}
  ${fns("split_once rsplit_once", "(&self, pattern: _) -> Option<(&str, &str)>")}
  ${fns("split rsplit", "(&self, pattern: _) -> Iterator<&str>")}
  ${fns("lines split_whitespace", "(&self) -> Iterator<&str>")}
  fn splitn(&self, count: usize, pattern: _) -> Iterator<&str>;
  fn split_at(&self, position: usize) -> (&str, &str);
  fn replace(&self, pattern: _, with: &str) -> String;
  fn repeat(&self, count: usize) -> String;
  fn as_bytes(&self) -> &[u8];
  fn bytes(&self) -> Iterator<u8>;
  fn chars(&self) -> Iterator<char>;
  fn char_indices(&self) -> Iterator<(usize, char)>;
  fn parse<T>(&self) -> Result<T, _>;
}
struct String;
impl String {
  fn new() -> String;
  fn with_capacity(capacity: usize) -> String;
  fn from_utf8(bytes: Vec<u8>) -> Result<String, _>;
  fn as_str(&self) -> &str;
  fn into_bytes(self) -> Vec<u8>;
  fn push(&mut self, character: char);
  fn push_str(&mut self, text: &str);
}
fn from_utf8(bytes: &[u8]) -> Result<&str, _>;`;

const LISTS = `
trait Slice<T> {
  ${SIZED}
  ${fns("first last", "(&self) -> Option<&T>")}
  ${fns("first_mut last_mut", "(&mut self) -> Option<&mut T>")}
  ${fns("chunks chunks_exact windows", "(&self, size: usize) -> Iterator<&[T]>")}
  ${fns("starts_with ends_with", "(&self, part: &[T]) -> bool")}
  ${fns("split_first split_last", "(&self) -> Option<(&T, &[T])>")}
  ${fns("sort_by sort_unstable_by", "(&mut self, compare: impl FnMut(&T, &T) -> _)")}
  ${fns("sort_by_key sort_unstable_by_key", "(&mut self, key: impl FnMut(&T) -> _)")}
  fn binary_search_by(&self, compare: impl FnMut(&T) -> _) -> Result<usize, usize>;
  fn binary_search(&self, item: &T) -> Result<usize, usize>;
  fn binary_search_by_key(&self, sought: &_, key: impl FnMut(&T) -> _) -> Result<usize, usize>;
  fn partition_point(&self, test: impl FnMut(&T) -> bool) -> usize;
  fn swap(&mut self, first: usize, second: usize);
  fn get(&self, index: _) -> Option<&T>;
  fn get_mut(&mut self, index: _) -> Option<&mut T>;
  fn iter(&self) -> Iterator<&T>;
  fn iter_mut(&mut self) -> Iterator<&mut T>;
  fn contains(&self, item: &T) -> bool;
  fn split_at(&self, position: usize) -> (&[T], &[T]);
  fn copy_from_slice(&mut self, source: &[T]);
  fn to_vec(&self) -> Vec<T>;
}
trait Array<T> {
  fn map<U>(self, change: impl FnMut(T) -> U) -> [U; _];
  fn as_slice(&self) -> &[T];
}
struct Vec<T>;
impl<T> IntoIterator<T> for Vec<T> {}
impl<T> Vec<T> {
  fn new() -> Vec<_>;
  fn with_capacity(capacity: usize) -> Vec<_>;
  fn push(&mut self, item: T);
  fn pop(&mut self) -> Option<T>;
  fn insert(&mut self, position: usize, item: T);
  ${fns("remove swap_remove", "(&mut self, position: usize) -> T")}
  ${fns("truncate reserve", "(&mut self, count: usize)")}
  fn resize(&mut self, count: usize, item: T);
  fn extend_from_slice(&mut self, items: &[T]);
  fn retain(&mut self, keeps: impl FnMut(&T) -> bool);
  fn append(&mut self, other: &mut Vec<T>);
  fn split_off(&mut self, position: usize) -> Vec<T>;
  fn dedup_by(&mut self, same: impl FnMut(&mut T, &mut T) -> bool);
  fn into_boxed_slice(self) -> Box<[T]>;
  fn drain(&mut self, range: _) -> Iterator<T>;
  fn as_slice(&self) -> &[T];
}`;

/** What `Option` and `Result` have in common. `same` is that type around another value. `context` is anyhow's. */
const fallible = (same: (value: string) => string, failure: string) => `
  ${fns("unwrap unwrap_or_default", "(self) -> T")}
  fn expect(self, message: &str) -> T;
  fn unwrap_or(self, fallback: T) -> T;
  fn unwrap_or_else(self, fallback: impl FnOnce(${failure}) -> T) -> T;
  fn map<U>(self, change: impl FnOnce(T) -> U) -> ${same("U")};
  fn map_or<U>(self, fallback: _, change: impl FnOnce(T) -> U) -> U;
  fn map_or_else<U>(self, fallback: _, change: impl FnOnce(T) -> U) -> U;
  fn and_then<U>(self, next: impl FnOnce(T) -> ${same("U")}) -> ${same("U")};
  fn inspect(self, look: impl FnOnce(&T)) -> ${same("T")};
  fn iter(&self) -> Iterator<&T>;
  ${fns("context with_context", "(self, context: _) -> Result<T, _>")}`;

const OPTIONS = `
enum Option<T> {}
const None: Option<_>;
fn Some<T>(value: T) -> Option<T>;
impl<T> IntoIterator<T> for Option<T> {}
impl<T> Option<T> {
  ${fallible((value) => `Option<${value}>`, "")}
  ${fns("is_some is_none", "(&self) -> bool")}
  ${fns("is_some_and is_none_or", "(self, test: impl FnOnce(T) -> bool) -> bool")}
  fn filter(self, test: impl FnOnce(&T) -> bool) -> Option<T>;
  fn as_ref(&self) -> Option<&T>;
  fn as_mut(&mut self) -> Option<&mut T>;
  fn take(&mut self) -> Option<T>;
  fn replace(&mut self, value: T) -> Option<T>;
  fn or(self, other: Option<T>) -> Option<T>;
  fn or_else(self, other: impl FnOnce() -> Option<T>) -> Option<T>;
  fn ok_or<E>(self, error: E) -> Result<T, E>;
  fn ok_or_else<E>(self, error: impl FnOnce() -> E) -> Result<T, E>;
  fn get_or_insert_with(&mut self, make: impl FnOnce() -> T) -> &mut T;
}
impl<T> Option<&T> { ${fns("copied cloned", "(self) -> Option<T>")} }
impl<T> Option<Option<T>> { fn flatten(self) -> Option<T>; }
impl<T, E> Option<Result<T, E>> { fn transpose(self) -> Result<Option<T>, E>; }
enum Result<T, E> {}
type Outcome<T, E> = Result<T, E>;
fn Ok<T, E>(value: T) -> Result<T, _>;
fn Err<T, E>(error: E) -> Result<_, E>;
impl<T, E> IntoIterator<T> for Result<T, E> {}
impl<T, E> Result<T, E> {
  ${fallible((value) => `Result<${value}, E>`, "E")}
  ${fns("is_ok is_err", "(&self) -> bool")}
  fn is_ok_and(self, test: impl FnOnce(T) -> bool) -> bool;
  fn as_ref(&self) -> Result<&T, &E>;
  fn ok(self) -> Option<T>;
  fn err(self) -> Option<E>;
  fn unwrap_err(self) -> E;
  fn map_err<F>(self, change: impl FnOnce(E) -> F) -> Result<T, F>;
  fn or_else<F>(self, other: impl FnOnce(E) -> Result<T, F>) -> Result<T, F>;
}`;

const iterator = (type: string, item: string) => `struct ${type}; impl<T> Iterator<${item}> for ${type} {}`;
const adapter = (name: string, item: string) =>
  `struct ${name}<I>; impl<T, I: Iterator<T>> Iterator<${item}> for ${name}<I> {}`;

const ITERATORS = `
trait IntoIterator<T> {}
trait Future<T> {}
trait Iterator<T>: IntoIterator<T> {
  ${fns("next next_back last min max", "(self) -> Option<T>")}
  ${fns("rev peekable fuse cycle by_ref", "(self) -> Iterator<T>")}
  ${fns("skip take step_by", "(self, count: usize) -> Iterator<T>")}
  ${fns("filter take_while skip_while", "(self, test: impl FnMut(&T) -> bool) -> Iterator<T>")}
  ${fns("any all", "(self, test: impl FnMut(T) -> bool) -> bool")}
  ${fns("min_by_key max_by_key", "(self, key: impl FnMut(&T) -> _) -> Option<T>")}
  ${fns("min_by max_by", "(self, compare: impl FnMut(&T, &T) -> _) -> Option<T>")}
  ${fns("filter_map map_while", "<U>(self, change: impl FnMut(T) -> Option<U>) -> Iterator<U>")}
  ${fns("collect sum product", "<All>(self) -> All")}
  ${fns("count len", "(self) -> usize")}
  fn nth(self, position: usize) -> Option<T>;
  fn peek(self) -> Option<&T>;
  fn size_hint(&self) -> (usize, Option<usize>);
  fn inspect(self, look: impl FnMut(&T)) -> Iterator<T>;
  fn reduce(self, step: impl FnMut(T, T) -> T) -> Option<T>;
  fn find(self, test: impl FnMut(&T) -> bool) -> Option<T>;
  fn find_map<U>(self, change: impl FnMut(T) -> Option<U>) -> Option<U>;
  fn partition<All>(self, test: impl FnMut(&T) -> bool) -> (All, All);
  fn position(self, test: impl FnMut(T) -> bool) -> Option<usize>;
  fn map<U>(self, change: impl FnMut(T) -> U) -> Iterator<U>;
  fn flat_map<U, Many: IntoIterator<U>>(self, change: impl FnMut(T) -> Many) -> Iterator<U>;
  fn for_each(self, visit: impl FnMut(T));
  fn try_for_each<R>(self, visit: impl FnMut(T) -> R) -> R;
  fn fold<U>(self, first: _, step: impl FnMut(_, T) -> U) -> U;
  fn enumerate(self) -> Iterator<(usize, T)>;
  fn zip<U, Other: IntoIterator<U>>(self, other: Other) -> Iterator<(T, U)>;
  fn chain(self, other: IntoIterator<T>) -> Iterator<T>;
}
impl<T> Iterator<&T> { ${fns("copied cloned", "(self) -> Iterator<T>")} }
impl<T, Many: IntoIterator<T>> Iterator<Many> { fn flatten(self) -> Iterator<T>; }
${"DoubleEndedIterator ExactSizeIterator FusedIterator".replace(/\w+/g, "trait $&<T>: Iterator<T> {}")}
${iterator("Chars", "char")} ${iterator("CharIndices", "(usize, char)")} ${iterator("IntoIter<T>", "T")}
${adapter("Peekable", "T")} ${adapter("Rev", "T")} ${adapter("Enumerate", "(usize, T)")}
struct Range<T> { start: T, end: T }
struct RangeFrom<T> { start: T }
struct RangeInclusive<T>;
struct RangeTo<T>;
struct RangeToInclusive<T>;
struct RangeFull;
impl<T> Iterator<T> for Range<T> {}
impl<T> Iterator<T> for RangeFrom<T> {}
impl<T> Iterator<T> for RangeInclusive<T> {}
impl<T> Range<T> { fn contains(&self, item: &T) -> bool; }
impl<T> RangeInclusive<T> { fn contains(&self, item: &T) -> bool; ${fns("start end", "(&self) -> &T")} }
${fns("once repeat", "<T>(item: T) -> Iterator<T>")}`;

const FUNCTIONS = `
struct Box<T>;
impl<T> Box<T> { fn new<U>(value: U) -> Box<U>; }
fn take<T>(place: &mut T) -> T;
fn replace<T>(place: &mut T, value: _) -> T;
${fns("min max", "<T>(a: T, b: T) -> T")}
fn size_of<T>() -> usize;`;

const holder = (name: string, methods = "") => `
struct ${name}<T>;
impl<T> ${name}<T> { fn new<U>(value: U) -> ${name}<U>; ${methods} }`;

const ONCE = "fn get(&self) -> Option<&T>; fn get_or_init(&self, make: impl FnOnce() -> T) -> &T;";

const POINTERS = `
${holder("Rc")} ${holder("Arc")} ${holder("Pin")}
${holder("Cell", "fn get(&self) -> T; fn set(&self, value: T); fn replace(&self, value: T) -> T;")}
${holder("RefCell", "fn borrow(&self) -> Ref<T>; fn borrow_mut(&self) -> RefMut<T>; fn into_inner(self) -> T;")}
${holder("Mutex", "fn lock(&self) -> Result<MutexGuard<T>, _>;")}
${holder("RwLock", "fn read(&self) -> Result<RwLockReadGuard<T>, _>; fn write(&self) -> Result<RwLockWriteGuard<T>, _>;")}
${["OnceCell", "OnceLock"].map((name) => `struct ${name}<T>; impl<T> ${name}<T> { ${ONCE} }`).join(" ")}
struct Receiver<T>;
impl<T> Receiver<T> { ${fns("recv try_recv", "(&self) -> Result<T, _>")} ${fns("iter try_iter", "(&self) -> Iterator<T>")} }
${"Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard LazyLock".replace(/\w+/g, "struct $&<T>;")}`;

const map = (name: string) => `
struct ${name}<K, V>;
impl<K, V> IntoIterator<(K, V)> for ${name}<K, V> {}
impl<K, V> ${name}<K, V> {
  ${SIZED}
  fn new() -> ${name}<_, _>;
  fn insert(&mut self, key: K, value: V) -> Option<V>;
  fn get(&self, key: &_) -> Option<&V>;
  fn get_mut(&mut self, key: &_) -> Option<&mut V>;
  fn remove(&mut self, key: &_) -> Option<V>;
  fn contains_key(&self, key: &_) -> bool;
  fn entry(&mut self, key: K) -> Slot<V>;
  fn iter(&self) -> Iterator<(&K, &V)>;
  fn iter_mut(&mut self) -> Iterator<(&K, &mut V)>;
  fn keys(&self) -> Iterator<&K>;
  fn values(&self) -> Iterator<&V>;
  fn values_mut(&mut self) -> Iterator<&mut V>;
  fn into_values(self) -> Iterator<V>;
}`;

const collection = (name: string, methods: string) => `
struct ${name}<T>;
impl<T> IntoIterator<T> for ${name}<T> {}
impl<T> ${name}<T> {
  ${SIZED} ${methods}
  fn new() -> ${name}<_>;
  fn contains(&self, item: &_) -> bool;
  fn iter(&self) -> Iterator<&T>;
}`;

const SET = "fn insert(&mut self, item: T) -> bool; fn remove(&mut self, item: &_) -> bool;";

const COLLECTIONS = `
${map("HashMap")} ${map("BTreeMap")} ${collection("HashSet", SET)} ${collection("BTreeSet", SET)}
${collection("VecDeque", fns("push_back push_front", "(&mut self, item: T)") + fns("pop_back pop_front", "(&mut self) -> Option<T>"))}
${collection("BinaryHeap", "fn push(&mut self, item: T); fn pop(&mut self) -> Option<T>; fn peek(&self) -> Option<&T>;")}
trait Slot<V> {
  fn or_insert(self, value: V) -> &mut V;
  fn or_insert_with(self, make: impl FnOnce() -> V) -> &mut V;
  fn or_default(self) -> &mut V;
}`;

const PATHS = `
struct Path;
impl Path {
  fn new(text: &_) -> &Path;
  ${fns("join with_extension with_file_name", "(&self, part: impl AsRef<Path>) -> PathBuf")}
  ${fns("exists is_file is_dir is_absolute", "(&self) -> bool")}
  fn parent(&self) -> Option<&Path>;
  fn to_path_buf(&self) -> PathBuf;
  fn to_str(&self) -> Option<&str>;
}
struct PathBuf;
impl PathBuf { fn new() -> PathBuf; fn as_path(&self) -> &Path; fn push(&mut self, part: impl AsRef<Path>); }`;

/** Which stub holds what each module of `std`, `core` and `alloc` declares. */
const HOMES = new Map(
  Object.entries({
    prelude: "option result vec string boxed iter ops future str mem cmp",
    pointers: "rc sync cell borrow pin",
    collections: "collections",
    slices: "slice",
    "std.path": "path",
    results: "io",
    formatting: "fmt",
  }).flatMap(([home, modules]) => modules.split(" ").map((module) => [module, home] as const)),
);

export const RUST_STUBS: Stubs = {
  modules: {
    prelude: [NUMBERS, TEXT, LISTS, OPTIONS, ITERATORS, FUNCTIONS].join("\n"),
    pointers: POINTERS,
    collections: COLLECTIONS,
    "std.path": PATHS,
    slices: `${iterator("Iter<T>", "&T")} ${iterator("IterMut<T>", "&mut T")}`,
    formatting: "type Result = Outcome<(), _>;",
    results: "type Result<T> = Outcome<T, _>;",
  },
  prelude: ["prelude"],
  homeOf: (module) =>
    module === "anyhow"
      ? "results"
      : HOMES.get(/^(?:std|core|alloc)\.([a-z]+)(?:\.\w+_(?:map|set)|\.mpsc)?$/.exec(module)?.[1] ?? ""),
  whole: UNLISTED_MEMBERS,
};
