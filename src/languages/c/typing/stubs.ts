/**
 * The common part of the standard libraries. A class lists all its implicit constructors that are no templates, all its
 * conversions and all its member operators. `...` stands for overloads whose parameters are not checked.
 */

import type { Stubs } from "../../typing.js";

const C = `
void *malloc(size_t size); void *calloc(size_t count, size_t size); void *realloc(void *block, size_t size);
void free(void *block); void exit(int status); void abort(void); char *getenv(const char *name);
int abs(int n); int atoi(const char *text); long atol(const char *text); double atof(const char *text);
long strtol(const char *text, char **end, int base); unsigned long strtoul(const char *text, char **end, int base);
double strtod(const char *text, char **end);
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void *memcpy(void *to, const void *from, size_t size); void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size); int memcmp(const void *a, const void *b, size_t size);
void *memchr(const void *bytes, int byte, size_t size);
size_t strlen(const char *text); size_t strnlen(const char *text, size_t most);
char *strcpy(char *to, const char *from); char *strncpy(char *to, const char *from, size_t most);
char *strcat(char *to, const char *from); char *strncat(char *to, const char *from, size_t most);
int strcmp(const char *a, const char *b); int strncmp(const char *a, const char *b, size_t most);
int strcasecmp(const char *a, const char *b); int strncasecmp(const char *a, const char *b, size_t most);
char *strchr(const char *text, int sought); char *strrchr(const char *text, int sought);
char *strstr(const char *text, const char *sought); char *strdup(const char *text); char *strerror(int code);
size_t strspn(const char *text, const char *set); size_t strcspn(const char *text, const char *set);
int printf(const char *format, ...); int fprintf(FILE *file, const char *format, ...);
int sprintf(char *to, const char *format, ...); int snprintf(char *to, size_t size, const char *format, ...);
int puts(const char *text); int fputs(const char *text, FILE *file); char *fgets(char *to, int size, FILE *file);
FILE *fopen(const char *path, const char *mode); int fclose(FILE *file); int fflush(FILE *file);
size_t fread(void *to, size_t size, size_t count, FILE *file);
size_t fwrite(const void *from, size_t size, size_t count, FILE *file);
int isalpha(int c); int isdigit(int c); int isalnum(int c); int isspace(int c); int tolower(int c); int toupper(int c);
float fabsf(float x); float sqrtf(float x); long lrintf(float x);`;

const SIZED = "size_t size(); bool empty();";
const rangeOf = (item: string) =>
  `${SIZED} ${["begin", "end", "cbegin", "cend", "rbegin", "rend"].map((name) => `iterator<${item}> ${name}();`).join(" ")}`;
const SEQUENCE = `${rangeOf("T")} T front(); T back();`;
const INDEXED = `${SEQUENCE} T operator[](size_t index); T at(size_t index);`;
const GROWING =
  "void clear(); void push_back(T item); void pop_back(); iterator<T> erase(...); iterator<T> insert(...);";
const TWO_ENDED = `${GROWING} void push_front(T item); void pop_front();`;
const keyed = (item: string) =>
  `${rangeOf(item)} void clear(); size_t count(K key); bool contains(K key); iterator<${item}> find(K key);
  iterator<${item}> lower_bound(K key); iterator<${item}> upper_bound(K key);`;
const MAP = `${keyed("pair<K, V>")} V operator[](K key); V at(K key);`;
const TEXT = `${rangeOf("char")} size_t length(); char operator[](size_t index); char at(size_t index); char front();
  char back(); size_t find(...); size_t rfind(...); size_t find_first_of(...); size_t find_last_of(...); int compare(...);
  bool starts_with(...); bool ends_with(...);`;
const POINTER = "T *operator->(); T operator*(); T *get(); explicit operator bool(); void reset(...);";
const QUEUE = `${SIZED} void push(T item); void pop();`;

/** For each class its template parameters, its members, and the names of all its other members if those are listed. */
const CLASSES: Record<string, [parameters: string, members: string, others?: string]> = {
  string: [
    "",
    `${TEXT} string(const char *text); operator string_view(); const char *c_str(); char *data(); string substr(...);
    string operator+=(string_view text); string operator+=(char c); string operator+=(string text); string append(...);
    string assign(...); void clear(); void push_back(char c);`,
    `append_range assign_range capacity contains copy crbegin crend erase find_first_not_of find_last_not_of get_allocator
    insert insert_range max_size npos pop_back replace replace_with_range reserve resize resize_and_overwrite
    shrink_to_fit subview swap`,
  ],
  string_view: [
    "",
    `${TEXT} string_view(const char *text); const char *data(); string_view substr(...);`,
    "contains copy crbegin crend find_first_not_of find_last_not_of max_size npos remove_prefix remove_suffix subview swap",
  ],
  vector: [
    "T",
    `${INDEXED} ${GROWING} T *data(); explicit vector(size_t count);`,
    `append_range assign assign_range capacity crbegin crend emplace emplace_back flip get_allocator insert_range max_size
    reserve resize shrink_to_fit swap`,
  ],
  array: ["T", `${INDEXED} T *data();`, "crbegin crend fill max_size swap"],
  span: ["T", `${INDEXED} T *data();`],
  deque: ["T", `${INDEXED} ${TWO_ENDED}`],
  list: ["T", `${SEQUENCE} ${TWO_ENDED}`],
  queue: ["T", `${QUEUE} T front(); T back();`, "emplace push_range swap"],
  stack: ["T", `${QUEUE} T top();`, "emplace push_range swap"],
  set: ["K", keyed("K")],
  unordered_set: ["K", keyed("K")],
  map: ["K V", MAP],
  unordered_map: ["K V", MAP],
  multiset: ["K", keyed("K")],
  multimap: ["K V", keyed("pair<K, V>")],
  unordered_multimap: ["K V", keyed("pair<K, V>")],
  priority_queue: ["T", `${QUEUE} T top();`],
  pair: ["A B", "A first; B second;", "swap"],
  optional: [
    "T",
    "T *operator->(); T operator*(); explicit operator bool(); bool has_value(); T value(); T value_or(T other);",
    "and_then begin emplace end or_else reset swap transform",
  ],
  expected: [
    "T, E",
    "T *operator->(); T operator*(); explicit operator bool(); bool has_value(); T value(); E error(); T value_or(T other);",
    "and_then emplace error_or or_else swap transform transform_error",
  ],
  reference_wrapper: ["T", "T &get(); operator T &();", ""],
  unique_ptr: [
    "T",
    `${POINTER} unique_ptr(nullptr_t); explicit unique_ptr(T *owned); T *release();`,
    "get_deleter swap",
  ],
  shared_ptr: [
    "T",
    `${POINTER} shared_ptr(nullptr_t); explicit shared_ptr(T *owned);`,
    "owner_before owner_equal owner_hash swap unique use_count",
  ],
  weak_ptr: ["T", "shared_ptr<T> lock(); bool expired();", "owner_before owner_equal owner_hash reset swap use_count"],
  atomic: ["T", "atomic(T value); operator T(); T load(...); T exchange(...);"],
  function: ["F", "function(nullptr_t); explicit operator bool();"],
  iterator: [
    "T",
    `T *operator->(); T operator*(); T operator[](size_t index); iterator<T> operator++(); iterator<T> operator--();
    iterator<T> operator+(size_t steps); iterator<T> operator+=(size_t steps); iterator<T> operator-(size_t steps);`,
  ],
};

function classText([name, [parameters, members]]: [string, (typeof CLASSES)[string]]): string {
  const template = parameters && `template <${parameters.replace(/\w+/g, "class $&").replace(/ class/g, ", class")}>`;
  // A `function` is called as the function that it is given.
  return `${template} struct ${name}${name === "function" ? " : F" : ""} { ${members} };`;
}

/** Those whose names mean nothing else to the type layer. `iterator` stands for the iterators of all containers. */
export const STANDARD_CLASSES: ReadonlySet<string> = new Set(
  Object.keys(CLASSES).filter((name) => !/^(iterator|function|array)$/.test(name)),
);

/** Member types, and what is seldom called by name. They are granted to every class, which errs towards silence. */
const SHARED_MEMBERS = `value_type size_type difference_type reference const_reference pointer const_pointer iterator
  const_iterator reverse_iterator const_reverse_iterator allocator_type traits_type container_type element_type
  deleter_type weak_type first_type second_type basic_string basic_string_view operator= operator[] c`;

export const C_STUBS: Stubs = {
  modules: { c: C, std: `${Object.entries(CLASSES).map(classText).join("\n")} string to_string(double number);` },
  prelude: ["c", "std"],
  // A class is among its own other members, since only some of its constructors are listed.
  whole: Object.fromEntries(
    Object.entries(CLASSES).flatMap(([name, [, , others]]) =>
      others ? [[`std.${name}`, `${name} ${others} ${SHARED_MEMBERS}`]] : [],
    ),
  ),
};
