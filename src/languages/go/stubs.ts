/** The parts of Go's standard library through which a repository's values most often pass. */

import type { Stubs } from "../typing.js";

/** Declares several functions or methods with one signature. */
const funcs = (names: string, signature: string, receiver = "") =>
  names
    .split(" ")
    .map((name) => `func ${receiver && `(r ${receiver}) `}${name}${signature}`)
    .join("\n");

/** From the names that share each signature. */
const table = (rows: Record<string, string>, receiver = "") =>
  Object.entries(rows)
    .map(([names, signature]) => funcs(names, signature, receiver))
    .join("\n");

/** A struct with some of its fields, and methods that take a pointer. */
const struct = (name: string, methods: Record<string, string>, fields = "") =>
  `type ${name} struct{${fields}}\n${table(methods, `*${name}`)}`;

const TRANSFER = "([]byte) (int, error)";
const WRITER = {
  Write: TRANSFER,
  WriteString: "(string) (int, error)",
  WriteByte: "(byte) error",
  WriteRune: "(rune) (int, error)",
};
const READER = {
  Read: TRANSFER,
  ReadByte: "() (byte, error)",
  ReadRune: "() (rune, int, error)",
  "UnreadByte UnreadRune": "() error",
};

/** `strings` and `bytes` mirror each other. */
const textFunctions = (text: string) =>
  [
    table({
      "Contains HasPrefix HasSuffix EqualFold": `(${text}, ${text}) bool`,
      "Index LastIndex Count Compare": `(${text}, ${text}) int`,
      "IndexByte LastIndexByte": `(${text}, byte) int`,
      "IndexAny LastIndexAny": `(${text}, string) int`,
      IndexRune: `(${text}, rune) int`,
      ContainsAny: `(${text}, string) bool`,
      ContainsRune: `(${text}, rune) bool`,
      "ToLower ToUpper Title TrimSpace Clone": `(${text}) ${text}`,
      "Trim TrimLeft TrimRight": `(${text}, string) ${text}`,
      "TrimPrefix TrimSuffix": `(${text}, ${text}) ${text}`,
      "TrimFunc TrimLeftFunc TrimRightFunc": `(${text}, func(rune) bool) ${text}`,
      "Split SplitAfter": `(${text}, ${text}) []${text}`,
      SplitN: `(${text}, ${text}, int) []${text}`,
      Fields: `(${text}) []${text}`,
      Join: `([]${text}, ${text}) ${text}`,
      Repeat: `(${text}, int) ${text}`,
      Replace: `(${text}, ${text}, ${text}, int) ${text}`,
      ReplaceAll: `(${text}, ${text}, ${text}) ${text}`,
      Cut: `(${text}, ${text}) (${text}, ${text}, bool)`,
      "CutPrefix CutSuffix": `(${text}, ${text}) (${text}, bool)`,
      NewReader: `(${text}) *Reader`,
    }),
    struct("Reader", { ...READER, Len: "() int" }),
  ].join("\n");

const PATHS = { Join: "(...string) string", "Base Dir Ext Clean": "(string) string", IsAbs: "(string) bool" };
const PRINTING = { "Print Println Fatal Fatalln Panic": "(...any)", "Printf Fatalf Panicf": "(string, ...any)" };
const ROUTING = { Handle: "(string, Handler)", HandleFunc: "(string, func(ResponseWriter, *Request))" };
const STRING_LISTS = { Get: "(string) string", "Set Add": "(string, string)", Del: "(string)" };

const REPORTING = {
  "Error Fatal Log Skip": "(...any)",
  "Errorf Fatalf Logf Skipf": "(string, ...any)",
  "Name TempDir": "() string",
  Cleanup: "(func())",
};

const tester = (name: string, fields = "") =>
  struct(name, { ...REPORTING, Run: `(string, func(*${name})) bool` }, fields);

const ANY_TESTER = `type TB interface { ${table(REPORTING).replaceAll("func ", "").replaceAll("\n", "; ")} }`;

const atomics = (name: string, type: string) => [
  struct(name, { Load: `() ${type}`, Store: `(${type})`, "Add Swap": `(${type}) ${type}` }),
  table({ [`Load${name}`]: `(*${type}) ${type}`, [`Store${name}`]: `(*${type}, ${type})` }),
  funcs(`Add${name}`, `(*${type}, ${type}) ${type}`),
];

const MODULES: Record<string, string[]> = {
  builtin: [
    "type error interface { Error() string }",
    table({ "panic clear": "(any)", recover: "() any", "print println": "(...any)", "min max": "[T any](T, ...T) T" }),
  ],
  bufio: [
    struct("Writer", { ...WRITER, Flush: "() error", "Available Buffered": "() int" }),
    struct("Reader", { ...READER, ReadString: "(byte) (string, error)", ReadBytes: "(byte) ([]byte, error)" }),
    struct("Scanner", { Scan: "() bool", Text: "() string", Bytes: "() []byte", Err: "() error" }),
    table({ NewWriter: "(io.Writer) *Writer", NewReader: "(io.Reader) *Reader", NewScanner: "(io.Reader) *Scanner" }),
  ],
  bytes: [
    textFunctions("[]byte"),
    table({ Equal: "([]byte, []byte) bool", NewBuffer: "([]byte) *Buffer", NewBufferString: "(string) *Buffer" }),
    struct("Buffer", { ...WRITER, ...READER, Bytes: "() []byte", String: "() string", Len: "() int", Grow: "(int)" }),
  ],
  context: [
    "type Context interface { Deadline() (time.Time, bool); Done() <-chan struct{}; Err() error; Value(any) any }",
    "type CancelFunc func()",
    table({
      "Background TODO": "() Context",
      WithCancel: "(Context) (Context, CancelFunc)",
      WithTimeout: "(Context, time.Duration) (Context, CancelFunc)",
      WithDeadline: "(Context, time.Time) (Context, CancelFunc)",
      WithValue: "(Context, any, any) Context",
    }),
  ],
  "encoding/hex": [table({ EncodeToString: "([]byte) string", DecodeString: "(string) ([]byte, error)" })],
  "encoding/json": [
    struct("Encoder", { Encode: "(any) error" }),
    struct("Decoder", { Decode: "(any) error" }),
    table({
      Marshal: "(any) ([]byte, error)",
      MarshalIndent: "(any, string, string) ([]byte, error)",
      Unmarshal: "([]byte, any) error",
      NewEncoder: "(io.Writer) *Encoder",
      NewDecoder: "(io.Reader) *Decoder",
    }),
  ],
  errors: [
    table({ New: "(string) error", Is: "(error, error) bool", As: "(error, any) bool", Unwrap: "(error) error" }),
    funcs("Join", "(...error) error"),
  ],
  fmt: [
    "type Stringer interface { String() string }",
    table({
      Sprintf: "(string, ...any) string",
      Errorf: "(string, ...any) error",
      Printf: "(string, ...any) (int, error)",
      Fprintf: "(io.Writer, string, ...any) (int, error)",
      "Sprint Sprintln": "(...any) string",
      "Print Println": "(...any) (int, error)",
      "Fprint Fprintln": "(io.Writer, ...any) (int, error)",
    }),
  ],
  io: [
    `type Reader interface { Read${TRANSFER} }`,
    `type Writer interface { Write${TRANSFER} }`,
    "type Closer interface { Close() error }",
    "type ReadCloser interface { Reader; Closer }",
    "type WriteCloser interface { Writer; Closer }",
    "type ReadWriter interface { Reader; Writer }",
    "var EOF, ErrUnexpectedEOF error",
    "var Discard Writer",
    table({
      ReadAll: "(Reader) ([]byte, error)",
      ReadFull: "(Reader, []byte) (int, error)",
      Copy: "(Writer, Reader) (int64, error)",
      WriteString: "(Writer, string) (int, error)",
      NopCloser: "(Reader) ReadCloser",
      LimitReader: "(Reader, int64) Reader",
    }),
  ],
  iter: ["type Seq[V any] func(func(V) bool)", "type Seq2[K, V any] func(func(K, V) bool)"],
  log: [table(PRINTING), struct("Logger", PRINTING), funcs("New", "(io.Writer, string, int) *Logger")],
  maps: [
    table({
      Clone: "[M any](M) M",
      Keys: "[K, V any](map[K]V) iter.Seq[K]",
      Values: "[K, V any](map[K]V) iter.Seq[V]",
    }),
  ],
  math: [
    table({
      "Abs Ceil Floor Round Trunc Sqrt Log Log2 Log10 Exp Sin Cos": "(float64) float64",
      "Max Min Mod Pow": "(float64, float64) float64",
      IsNaN: "(float64) bool",
      IsInf: "(float64, int) bool",
    }),
  ],
  "net/http": [
    "type Handler interface { ServeHTTP(ResponseWriter, *Request) }",
    `type ResponseWriter interface { Header() Header; Write${TRANSFER}; WriteHeader(int) }`,
    "type RoundTripper interface { RoundTrip(*Request) (*Response, error) }",
    "type HandlerFunc func(ResponseWriter, *Request)",
    funcs("ServeHTTP", "(ResponseWriter, *Request)", "HandlerFunc"),
    "type Header map[string][]string",
    table(STRING_LISTS, "Header"),
    struct(
      "Request",
      { Context: "() context.Context", WithContext: "(context.Context) *Request", FormValue: "(string) string" },
      "Method, Host, RemoteAddr string; URL *url.URL; Header Header; Body io.ReadCloser; ContentLength int64",
    ),
    struct("Response", {}, "Status string; StatusCode int; Header Header; Body io.ReadCloser; Request *Request"),
    struct("Client", { Do: "(*Request) (*Response, error)" }, "Transport RoundTripper; Timeout time.Duration"),
    table({
      NewRequest: "(string, string, io.Reader) (*Request, error)",
      NewRequestWithContext: "(context.Context, string, string, io.Reader) (*Request, error)",
      Error: "(ResponseWriter, string, int)",
      Redirect: "(ResponseWriter, *Request, string, int)",
      StatusText: "(int) string",
      ListenAndServe: "(string, Handler) error",
      NewServeMux: "() *ServeMux",
      ...ROUTING,
    }),
    struct("ServeMux", { ...ROUTING, ServeHTTP: "(ResponseWriter, *Request)" }),
  ],
  "net/http/httptest": [
    struct("Server", { Close: "()" }, "URL string"),
    table({ NewServer: "(http.Handler) *Server", NewRequest: "(string, string, io.Reader) *http.Request" }),
  ],
  "net/url": [
    struct("URL", { "String Hostname": "() string", Query: "() Values" }, "Scheme, Host, Path, RawQuery string"),
    "type Values map[string][]string",
    table({ ...STRING_LISTS, Encode: "() string" }, "Values"),
    table({ Parse: "(string) (*URL, error)", "QueryEscape PathEscape": "(string) string" }),
  ],
  os: [
    "type FileMode uint32",
    "var Stdin, Stdout, Stderr *File",
    "var Args []string",
    struct("File", {
      "Read Write": TRANSFER,
      WriteString: WRITER.WriteString,
      "Close Sync": "() error",
      Name: "() string",
    }),
    table({
      Getenv: "(string) string",
      LookupEnv: "(string) (string, bool)",
      "Setenv Rename": "(string, string) error",
      "Open Create": "(string) (*File, error)",
      ReadFile: "(string) ([]byte, error)",
      WriteFile: "(string, []byte, FileMode) error",
      "Mkdir MkdirAll": "(string, FileMode) error",
      "Remove RemoveAll Chdir": "(string) error",
      "IsExist IsNotExist": "(error) bool",
      Exit: "(int)",
    }),
  ],
  path: [table(PATHS)],
  "path/filepath": [table({ ...PATHS, "ToSlash FromSlash": "(string) string", Abs: "(string) (string, error)" })],
  reflect: [funcs("DeepEqual", "(any, any) bool")],
  regexp: [
    struct("Regexp", {
      Match: "([]byte) bool",
      MatchString: "(string) bool",
      FindString: "(string) string",
      FindSubmatch: "([]byte) [][]byte",
      FindStringSubmatch: "(string) []string",
      "FindIndex FindSubmatchIndex": "([]byte) []int",
      ReplaceAllString: "(string, string) string",
    }),
    table({ MustCompile: "(string) *Regexp", Compile: "(string) (*Regexp, error)", QuoteMeta: "(string) string" }),
  ],
  slices: [
    table({
      "Clone Compact Clip": "[S any](S) S",
      Concat: "[S any](...S) S",
      Delete: "[S any](S, int, int) S",
      Grow: "[S any](S, int) S",
      Insert: "[E any]([]E, int, ...E) []E",
      DeleteFunc: "[E any]([]E, func(E) bool) []E",
      CompactFunc: "[E any]([]E, func(E, E) bool) []E",
      "MinFunc MaxFunc": "[E any]([]E, func(E, E) int) E",
      "SortedFunc SortedStableFunc": "[E any](iter.Seq[E], func(E, E) int) []E",
      "All Backward": "[E any]([]E) iter.Seq2[int, E]",
      Chunk: "[E any]([]E, int) iter.Seq[[]E]",
      Contains: "[E any]([]E, E) bool",
      ContainsFunc: "[E any]([]E, func(E) bool) bool",
      Index: "[E any]([]E, E) int",
      IndexFunc: "[E any]([]E, func(E) bool) int",
      "Sort Reverse": "[E any]([]E)",
      "SortFunc SortStableFunc": "[E any]([]E, func(E, E) int)",
      Equal: "[E any]([]E, []E) bool",
      "Min Max": "[E any]([]E) E",
      Values: "[E any]([]E) iter.Seq[E]",
      "Collect Sorted": "[E any](iter.Seq[E]) []E",
    }),
  ],
  sort: [
    "type Interface interface { Len() int; Less(int, int) bool; Swap(int, int) }",
    table({ "Sort Stable": "(Interface)", Strings: "([]string)", Ints: "([]int)" }),
    table({ "Slice SliceStable": "(any, func(int, int) bool)", Search: "(int, func(int) bool) int" }),
  ],
  strconv: [
    table({
      Itoa: "(int) string",
      Atoi: "(string) (int, error)",
      Quote: "(string) string",
      Unquote: "(string) (string, error)",
      FormatInt: "(int64, int) string",
      FormatUint: "(uint64, int) string",
      FormatFloat: "(float64, byte, int, int) string",
      FormatBool: "(bool) string",
      AppendInt: "([]byte, int64, int) []byte",
      ParseInt: "(string, int, int) (int64, error)",
      ParseUint: "(string, int, int) (uint64, error)",
      ParseFloat: "(string, int) (float64, error)",
      ParseBool: "(string) (bool, error)",
    }),
  ],
  strings: [
    textFunctions("string"),
    struct("Builder", { ...WRITER, String: "() string", Len: "() int", Grow: "(int)" }),
  ],
  sync: [
    struct("Mutex", { "Lock Unlock": "()" }),
    struct("RWMutex", { "Lock Unlock RLock RUnlock": "()" }),
    struct("WaitGroup", { Add: "(int)", "Done Wait": "()" }),
    struct("Once", { Do: "(func())" }),
    struct("Pool", { Get: "() any", Put: "(any)" }, "New func() any"),
    struct("Map", { Load: "(any) (any, bool)", Store: "(any, any)", Delete: "(any)" }),
  ],
  "sync/atomic": [
    ...["Int32", "Int64", "Uint32", "Uint64"].flatMap((name) => atomics(name, name.toLowerCase())),
    struct("Bool", { Load: "() bool", Store: "(bool)" }),
    "type Pointer[T any] struct{}",
    table({ Load: "() *T", Store: "(*T)" }, "*Pointer[T]"),
  ],
  testing: [tester("T"), tester("B", "N int"), ANY_TESTER],
  time: [
    "type Duration int64",
    "const Nanosecond, Microsecond, Millisecond, Second, Minute, Hour Duration = 1, 2, 3, 4, 5, 6",
    table(
      { "Seconds Minutes Hours": "() float64", "Nanoseconds Milliseconds": "() int64", String: "() string" },
      "Duration",
    ),
    "type Time struct{}",
    table(
      {
        Add: "(Duration) Time",
        Sub: "(Time) Duration",
        "Before After Equal": "(Time) bool",
        "Unix UnixNano UnixMilli": "() int64",
        "UTC Local": "() Time",
        IsZero: "() bool",
        Format: "(string) string",
        String: "() string",
      },
      "Time",
    ),
    struct("Timer", { Stop: "() bool", Reset: "(Duration) bool" }, "C <-chan Time"),
    struct("Ticker", { Stop: "()" }, "C <-chan Time"),
    table({
      Now: "() Time",
      Unix: "(int64, int64) Time",
      Parse: "(string, string) (Time, error)",
      ParseDuration: "(string) (Duration, error)",
      "Since Until": "(Time) Duration",
      Sleep: "(Duration)",
      After: "(Duration) <-chan Time",
      NewTimer: "(Duration) *Timer",
      NewTicker: "(Duration) *Ticker",
    }),
  ],
  unicode: [
    table({
      "IsLetter IsDigit IsSpace IsUpper IsLower IsPunct IsPrint": "(rune) bool",
      "ToLower ToUpper": "(rune) rune",
    }),
  ],
  "unicode/utf8": [
    table({
      "DecodeRune DecodeLastRune": "([]byte) (rune, int)",
      "DecodeRuneInString DecodeLastRuneInString": "(string) (rune, int)",
      EncodeRune: "([]byte, rune) int",
      RuneLen: "(rune) int",
      RuneCountInString: "(string) int",
      ValidString: "(string) bool",
    }),
  ],
};

const sources = Object.entries(MODULES).map(([name, parts]) => [name, `${parts.join("\n")}\n`] as const);

/** Each of them has all of its methods above. */
const interfaces = sources.flatMap(([module, text]) =>
  [...text.matchAll(/^type (\w+) interface/gm)].map(([, name]) => `${module}.${name}`),
);

/** The other methods of the types that are most often used as a repository's own interfaces, as of Go 1.26. */
const UNLISTED = {
  "bufio.Reader": "Buffered Discard Peek ReadLine ReadSlice Reset Size WriteTo",
  "bufio.Writer": "AvailableBuffer ReadFrom Reset Size",
  "bytes.Buffer": "Available AvailableBuffer Cap Next Peek ReadBytes ReadFrom ReadString Reset Truncate WriteTo",
  "log.Logger": "Flags Output Panicln Prefix SetFlags SetOutput SetPrefix Writer",
  "os.File": `Chdir Chmod Chown Fd ReadAt ReadDir ReadFrom Readdir Readdirnames Seek SetDeadline SetReadDeadline
    SetWriteDeadline Stat SyscallConn Truncate WriteAt WriteTo`,
  "strings.Builder": "Cap Reset",
  "testing.TB": "ArtifactDir Attr Chdir Context Fail FailNow Failed Helper Output Setenv SkipNow Skipped",
  "time.Duration": "Abs Microseconds Round Truncate",
};

export const GO_STUBS: Stubs = {
  modules: Object.fromEntries(sources),
  prelude: ["builtin"],
  whole: { ...Object.fromEntries(interfaces.map((name) => [name, ""])), ...UNLISTED },
};
