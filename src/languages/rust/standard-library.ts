/** What the language, its standard library and the most common crates are known to supply. */

import { wordSet } from "../builder.js";

export const NUMBER_TYPES = wordSet("u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64");

export const PRELUDE: ReadonlySet<string> = new Set([
  ...NUMBER_TYPES,
  ...wordSet(`std core alloc proc_macro test bool char str f16 f128 Copy Send Sized Sync Unpin Drop Fn FnMut FnOnce
    AsyncFn AsyncFnMut AsyncFnOnce drop size_of size_of_val align_of align_of_val Box ToOwned Clone PartialEq
    PartialOrd Eq Ord AsRef AsMut Into From Default Iterator Extend IntoIterator DoubleEndedIterator ExactSizeIterator
    Option Some None Result Ok Err String ToString Vec TryFrom TryInto FromIterator Future IntoFuture`),
]);

export const STANDARD_MACROS = wordSet(`assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert
  debug_assert_eq debug_assert_ne env eprint eprintln file format format_args include include_bytes include_str line
  matches module_path option_env panic print println stringify thread_local todo try unimplemented unreachable vec
  write writeln is_x86_feature_detected cfg_select`);

/** For each macro that formats, which of its arguments is the format string. */
export const FORMAT_STRING_POSITIONS: ReadonlyMap<string, number> = new Map(
  [
    `format format_args print println eprint eprintln panic todo unimplemented unreachable anyhow bail format_err
     trace debug info warn error`,
    "write writeln assert debug_assert ensure",
    "assert_eq assert_ne debug_assert_eq debug_assert_ne",
  ].flatMap((names, position) => [...wordSet(names)].map((name) => [name, position] as const)),
);

/** Macros whose arguments are ordinary expressions, and that declare nothing. */
export const EXPRESSION_MACROS: ReadonlySet<string> = new Set([
  ...FORMAT_STRING_POSITIONS.keys(),
  ...wordSet("vec dbg try matches assert_matches concat env option_env include_str include_bytes compile_error"),
]);

export const LOGGING_MACROS = wordSet("trace debug info warn error");
/** What the logging macros of `tracing` import for their arguments. */
export const LOGGING_HELPERS = wordSet("debug display");

/** Macros whose arguments are not code of this crate. */
export const QUOTING_MACROS = wordSet("quote quote_spanned parse_quote parse_quote_spanned stringify cfg");

/** Attributes that leave an item as it is written. */
export const PLAIN_ATTRIBUTES = wordSet(`cfg cfg_attr doc allow warn deny forbid expect deprecated must_use inline cold
  repr non_exhaustive path macro_use macro_export no_mangle export_name link link_name link_section used unsafe
  track_caller target_feature ignore should_panic bench automatically_derived proc_macro proc_macro_attribute
  proc_macro_derive global_allocator panic_handler stable unstable instrument async_trait main serial coverage no_coverage
  optimize no_sanitize serde`);

/** These need no import. */
export const BUILT_IN_DERIVE = /^(Debug|Clone|Copy|Default|Hash|(Partial)?(Eq|Ord))$/;

/** Derives that only implement a trait whose members are universal. */
export const PLAIN_DERIVES = wordSet(`Debug Clone Copy PartialEq Eq PartialOrd Ord Hash Default Serialize Deserialize
  Error`);

export const MARKER_TRAITS = wordSet("Send Sync Sized Unpin Copy");

/** Standard traits whose members are all universal. */
export const EMPTY_TRAITS = wordSet(`Send Sync Sized Unpin Copy Clone Debug Display Default PartialEq Eq PartialOrd Ord
  Hash From Into TryFrom TryInto AsRef AsMut Borrow Drop Serialize Deserialize`);

/** Standard traits that have no stub, with all their members. */
export const TRAIT_MEMBERS: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    Deref: "deref Target",
    DerefMut: "deref deref_mut Target",
    Index: "index Output",
    IndexMut: "index index_mut Output",
    Extend: "extend extend_one extend_reserve",
    FromIterator: "from_iter",
    FromStr: "from_str Err",
    Sum: "sum",
    Product: "product",
    ...Object.fromEntries(
      [...wordSet("BorrowMut LowerHex UpperHex Binary Octal UnwindSafe RefUnwindSafe")].map((name) => [name, ""]),
    ),
    ...Object.fromEntries(
      [...wordSet("Add Sub Mul Div Rem Shl Shr BitAnd BitOr BitXor Neg Not")].flatMap((name) => [
        [name, `${name.toLowerCase()} Output`],
        [`${name}Assign`, `${name.toLowerCase()}_assign`],
      ]),
    ),
  }).map(([trait, members]) => [trait, wordSet(members)]),
);

/** What derives and the standard library's blanket implementations give to any type. */
export const UNIVERSAL_MEMBERS = wordSet(`clone clone_from clone_into to_owned to_string into from try_into try_from
  borrow borrow_mut as_ref as_mut type_id default eq ne cmp partial_cmp lt le gt ge max min clamp hash hash_slice fmt
  drop serialize deserialize into_iter into_future source`);

/** The standard traits whose associated type is kept as their last type argument. */
export const ASSOCIATED_TYPES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    Item: "Iterator IntoIterator DoubleEndedIterator ExactSizeIterator FusedIterator",
    Output: "Future Index Add Sub Mul Div Rem Neg Not BitAnd BitOr BitXor Shl Shr",
    Target: "Deref",
  }).flatMap(([name, traits]) => [...wordSet(traits)].map((trait) => [trait, name] as const)),
);

/** The functions and methods of the common runtimes that take a future, and drive it or wrap it. */
export const FUTURE_TAKERS = wordSet(`block_on block_in_place spawn spawn_local run_until timeout timeout_at pin boxed
  boxed_local fuse shared instrument in_current_span now_or_never catch_unwind map_ok join_all try_join`);

/** The macros that never give a value. */
export const DIVERGING_MACROS = wordSet("panic todo unimplemented unreachable bail");

export const COMMON_MEMBERS: ReadonlySet<string> = new Set([
  ...UNIVERSAL_MEMBERS,
  ...wordSet(`map filter filter_map flat_map for_each try_for_each any all find find_map position and_then is_some_and
    is_ok_and is_none_or inspect retain take_while skip_while sort_by_key max_by_key min_by_key
    new with_capacity len is_empty iter iter_mut get get_mut insert remove push pop push_str push_back
    pop_front contains contains_key entry or_insert or_insert_with or_default keys values values_mut into_values extend
    append clear drain truncate reserve resize capacity first last next nth peek rev zip chain enumerate skip take
    step_by collect count sum product fold reduce flatten cloned copied sort sort_by dedup reverse swap split splitn
    split_at split_once chunks windows concat join repeat fill to_vec as_slice as_str as_bytes as_ptr as_mut_ptr
    as_deref as_path chars bytes lines trim trim_start trim_end starts_with ends_with strip_prefix strip_suffix replace
    parse to_lowercase to_uppercase matches unwrap unwrap_or unwrap_or_else unwrap_or_default unwrap_err expect ok err
    ok_or ok_or_else map_err map_or map_or_else or or_else and xor then then_some is_some is_none is_ok is_err transpose
    context with_context lock try_lock read write write_all write_str write_fmt flush seek read_to_string send recv
    try_recv load store set get_or_init into_inner upgrade downgrade deref deref_mut index parent exists is_file is_dir
    file_name file_stem extension display components ancestors canonicalize metadata path to_str to_path_buf
    to_string_lossy open create arg args env current_dir spawn status output wait kill success code kind name id finish
    field elapsed now abs pow powf powi sqrt exp ln log log2 log10 sin cos tan sinh cosh tanh floor ceil round trunc
    recip signum is_nan is_finite is_infinite add sub mul div rem neg not shl shr cast offset start end range union
    intersection difference partition poll call value key span build`),
]);

const BUFFERED = "BufRead BufReader Cursor Empty StdinLock slice";

/** The standard types and subtraits that implement the traits which a parameter is most often widened to. */
export const IMPLEMENTERS: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  ["BufRead", wordSet(BUFFERED)],
  ["Read", wordSet(`${BUFFERED} ChildStderr ChildStdout File Stdin TcpStream UnixStream`)],
  [
    "Write",
    wordSet("BufWriter ChildStdin Cursor File Sink Stderr StderrLock Stdout StdoutLock TcpStream UnixStream Vec"),
  ],
  ["Display", new Set([...NUMBER_TYPES, ...wordSet("bool char str String")])],
]);
