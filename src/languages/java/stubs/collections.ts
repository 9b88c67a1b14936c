/** `java.util`. */

import { throwables } from "./language.js";

const filled = (name: string, source: string) => `${name}()\n${name}(${source})`;
const ITEMS = "Collection<? extends E>";
const ENTRIES = "Map<? extends K,? extends V>";
const hashed = (name: string, source: string) => `${filled(name, source)}\n${name}(int)\n${name}(int, float)`;

const mapFactories = Array.from({ length: 11 }, (_, pairs) => Array(pairs).fill("A, B").join(", "))
  .map((parameters) => `static <A,B> Map<A,B> of(${parameters})`)
  .join("\n");

const optionalOf = (name: string, primitive: string) => `
final class Optional${name}
static Optional${name} empty()
static Optional${name} of(${primitive})
${primitive} getAs${name}|orElseThrow()
${primitive} orElse(${primitive})
boolean isPresent|isEmpty()
~ ifPresent ifPresentOrElse orElseGet orElseThrow stream
`;

const views = ["Collection", "List", "Set"]
  .map(
    (name) => `static <T> ${name}<T> unmodifiable${name}(${name}<? extends T>)
static <T> ${name}<T> synchronized${name}(${name}<T>)`,
  )
  .join("\n");

const arrayCopies = ["byte", "short", "char", "int", "long", "float", "double", "boolean"]
  .map((item) => `static ${item}[] copyOf(${item}[], int)\nstatic ${item}[] copyOfRange(${item}[], int, int)`)
  .join("\n");

export const COLLECTIONS = {
  "java.util": `
interface RandomAccess
~

interface EventListener
~

interface Iterator<E>
abstract boolean hasNext()
abstract E next()
void remove()
void forEachRemaining(Consumer<? super E>)
~

interface ListIterator<E> extends Iterator<E>
boolean hasPrevious()
E previous()
int nextIndex|previousIndex()
void add|set(E)
~

interface Enumeration<E>
boolean hasMoreElements()
E nextElement()
Iterator<E> asIterator()
~

interface Collection<E> extends Iterable<E>
int size()
boolean isEmpty()
boolean contains|remove(Object)
boolean add(E)
boolean addAll(${ITEMS})
boolean containsAll|removeAll|retainAll(Collection<?>)
boolean removeIf(Predicate<? super E>)
void clear()
Stream<E> stream|parallelStream()
Object[] toArray()
<T> T[] toArray(T[])
<T> T[] toArray(IntFunction<T[]>)
~

interface SequencedCollection<E> extends Collection<E>
E getFirst|getLast|removeFirst|removeLast()
void addFirst|addLast(E)
~ reversed

interface List<E> extends SequencedCollection<E>
static <T> List<T> of(T...)
static <T> List<T> copyOf(Collection<? extends T>)
E get|remove(int)
E set(int, E)
void add(int, E)
boolean addAll(int, ${ITEMS})
int indexOf|lastIndexOf(Object)
List<E> subList(int, int)
List<E> reversed()
ListIterator<E> listIterator()
ListIterator<E> listIterator(int)
void sort(Comparator<? super E>)
void replaceAll(UnaryOperator<E>)
~

interface Set<E> extends Collection<E>
static <T> Set<T> of(T...)
static <T> Set<T> copyOf(Collection<? extends T>)
~

interface SequencedSet<E> extends SequencedCollection<E>, Set<E>
~

interface SortedSet<E> extends Set<E>, SequencedSet<E>
E first|last()
~ comparator headSet subSet tailSet

interface NavigableSet<E> extends SortedSet<E>
E lower|floor|ceiling|higher(E)
E pollFirst|pollLast()
~ descendingIterator descendingSet

interface Queue<E> extends Collection<E>
boolean offer(E)
E remove|poll|element|peek()
~

interface Deque<E> extends Queue<E>, SequencedCollection<E>
E pop|pollFirst|pollLast|peekFirst|peekLast()
void push(E)
boolean offerFirst|offerLast(E)
Iterator<E> descendingIterator()
~ removeFirstOccurrence removeLastOccurrence

class AbstractCollection<E> implements Collection<E>
~

class AbstractList<E> extends AbstractCollection<E> implements List<E>
int modCount
~ removeRange

class AbstractSequentialList<E> extends AbstractList<E>
~

class AbstractSet<E> extends AbstractCollection<E> implements Set<E>
~

class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E>
~

class ArrayList<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable
${filled("ArrayList", ITEMS)}
ArrayList(int)
~ ensureCapacity trimToSize

class LinkedList<E> extends AbstractSequentialList<E> implements Deque<E>, Cloneable, Serializable
${filled("LinkedList", ITEMS)}
LinkedList<E> reversed()
~

class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable
${filled("ArrayDeque", ITEMS)}
ArrayDeque(int)
~

class Vector<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable
E elementAt(int)
E firstElement|lastElement()

class Stack<E> extends Vector<E>
E push(E)
E pop|peek()

class PriorityQueue<E> extends AbstractQueue<E> implements Serializable
~ comparator

class HashSet<E> extends AbstractSet<E> implements Cloneable, Serializable
${hashed("HashSet", ITEMS)}
~ newHashSet

class LinkedHashSet<E> extends HashSet<E> implements SequencedSet<E>
${hashed("LinkedHashSet", ITEMS)}
~ newLinkedHashSet

class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable
${filled("TreeSet", ITEMS)}
TreeSet(Comparator<? super E>)
~

class EnumSet<E> extends AbstractSet<E> implements Cloneable, Serializable
static <T> EnumSet<T> noneOf|allOf(Class<T>)
static <T> EnumSet<T> of(T, T...)
static <T> EnumSet<T> copyOf(Collection<T>)
~ complementOf range

interface Map<K,V>
interface Entry<K,V> {
K getKey()
V getValue()
V setValue(V)
var comparingByKey|comparingByValue|copyOf(var...)
}
${mapFactories}
static <A,B> Map<A,B> copyOf(Map<? extends A,? extends B>)
static <A,B> Entry<A,B> entry(A, B)
int size()
boolean isEmpty()
boolean containsKey|containsValue(Object)
V get|remove(Object)
V getOrDefault(Object, V)
V put|putIfAbsent|replace(K, V)
boolean remove(Object, Object)
boolean replace(K, V, V)
void putAll(${ENTRIES})
void clear()
Set<K> keySet()
Collection<V> values()
Set<Entry<K,V>> entrySet()
void forEach(BiConsumer<? super K,? super V>)
void replaceAll(BiFunction<? super K,? super V,? extends V>)
V computeIfAbsent(K, Function<? super K,? extends V>)
V compute|computeIfPresent(K, BiFunction<? super K,? super V,? extends V>)
V merge(K, V, BiFunction<? super V,? super V,? extends V>)
~ ofEntries

interface SequencedMap<K,V> extends Map<K,V>
Map.Entry<K,V> firstEntry|lastEntry|pollFirstEntry|pollLastEntry()
~ putFirst putLast reversed sequencedEntrySet sequencedKeySet sequencedValues

interface SortedMap<K,V> extends SequencedMap<K,V>
K firstKey|lastKey()
~ comparator headMap subMap tailMap

interface NavigableMap<K,V> extends SortedMap<K,V>
Map.Entry<K,V> lowerEntry|floorEntry|ceilingEntry|higherEntry(K)
K lowerKey|floorKey|ceilingKey|higherKey(K)
~ descendingKeySet descendingMap navigableKeySet

class AbstractMap<K,V> implements Map<K,V>
~ SimpleEntry SimpleImmutableEntry

class HashMap<K,V> extends AbstractMap<K,V> implements Cloneable, Serializable
${hashed("HashMap", ENTRIES)}
~ newHashMap

class LinkedHashMap<K,V> extends HashMap<K,V> implements SequencedMap<K,V>
${hashed("LinkedHashMap", ENTRIES)}
LinkedHashMap(int, float, boolean)
~ newLinkedHashMap removeEldestEntry

class TreeMap<K,V> extends AbstractMap<K,V> implements NavigableMap<K,V>, Cloneable, Serializable
${filled("TreeMap", ENTRIES)}
TreeMap(Comparator<? super K>)
~

class EnumMap<K,V> extends AbstractMap<K,V> implements Cloneable, Serializable
~

class IdentityHashMap<K,V> extends AbstractMap<K,V> implements Cloneable, Serializable
~

class WeakHashMap<K,V> extends AbstractMap<K,V>
~ newWeakHashMap

class Hashtable<K,V> extends Dictionary<K,V> implements Map<K,V>, Cloneable, Serializable

class Properties extends Hashtable<Object,Object>
String getProperty(String)
String getProperty(String, String)
Object setProperty(String, String)
Set<String> stringPropertyNames()

final class Optional<T>
static <U> Optional<U> empty()
static <U> Optional<U> of|ofNullable(U)
T get|orElseThrow()
T orElse(T)
T orElseGet(Supplier<? extends T>)
<X> T orElseThrow(Supplier<? extends X>)
boolean isPresent|isEmpty()
void ifPresent(Consumer<? super T>)
void ifPresentOrElse(Consumer<? super T>, Runnable)
Optional<T> filter(Predicate<? super T>)
Optional<T> or(Supplier<? extends Optional<? extends T>>)
<U> Optional<U> map(Function<? super T,? extends U>)
<U> Optional<U> flatMap(Function<? super T,? extends Optional<? extends U>>)
Stream<T> stream()
~
${optionalOf("Int", "int")}
${optionalOf("Long", "long")}
${optionalOf("Double", "double")}

interface Comparator<T>
abstract int compare(T, T)
static <A,U> Comparator<A> comparing(Function<? super A,? extends U>)
static <A,U> Comparator<A> comparing(Function<? super A,? extends U>, Comparator<? super U>)
static <A> Comparator<A> comparingInt(ToIntFunction<? super A>)
static <A> Comparator<A> comparingLong(ToLongFunction<? super A>)
static <A> Comparator<A> comparingDouble(ToDoubleFunction<? super A>)
static <A> Comparator<A> naturalOrder|reverseOrder()
static <A> Comparator<A> nullsFirst|nullsLast(Comparator<? super A>)
Comparator<T> reversed()
Comparator<T> thenComparing(Comparator<? super T>)
<U> Comparator<T> thenComparing(Function<? super T,? extends U>)
<U> Comparator<T> thenComparing(Function<? super T,? extends U>, Comparator<? super U>)
Comparator<T> thenComparingInt(ToIntFunction<? super T>)
Comparator<T> thenComparingLong(ToLongFunction<? super T>)
Comparator<T> thenComparingDouble(ToDoubleFunction<? super T>)
~

final class Objects
static <T> T requireNonNull(T)
static <T> T requireNonNull(T, String)
static <T> T requireNonNull(T, Supplier<String>)
static <T> T requireNonNullElse(T, T)
static boolean equals|deepEquals(Object, Object)
static boolean isNull|nonNull(Object)
static int hash(Object...)
static int hashCode(Object)
static String toString(Object)
static String toString(Object, String)
~ checkFromIndexSize checkFromToIndex checkIndex compare requireNonNullElseGet toIdentityString

final class Arrays
static <T> List<T> asList(T...)
static <T> Stream<T> stream(T[])
static <T> Stream<T> stream(T[], int, int)
static <T> T[] copyOf(T[], int)
static <T> T[] copyOfRange(T[], int, int)
${arrayCopies}
~ binarySearch compare compareUnsigned copyOf copyOfRange deepEquals deepHashCode deepToString equals fill hashCode mismatch
  parallelPrefix parallelSetAll parallelSort setAll sort spliterator stream toString

final class Collections
static <T> List<T> emptyList()
static <T> Set<T> emptySet()
static <T> Iterator<T> emptyIterator()
static <K,V> Map<K,V> emptyMap()
static <T> List<T> singletonList(T)
static <T> Set<T> singleton(T)
static <K,V> Map<K,V> singletonMap(K, V)
static <K,V> Map<K,V> unmodifiableMap(Map<? extends K,? extends V>)
static <K,V> Map<K,V> synchronizedMap(Map<K,V>)
${views}
static <T> boolean addAll(Collection<? super T>, T...)
static <T> void sort(List<T>)
static <T> void sort(List<T>, Comparator<? super T>)
static <T> T max|min(Collection<? extends T>)
static <T> T max|min(Collection<? extends T>, Comparator<? super T>)
static void reverse(List<?>)
~ EMPTY_LIST EMPTY_MAP EMPTY_SET asLifoQueue binarySearch checkedCollection checkedList checkedMap checkedNavigableMap
  checkedNavigableSet checkedQueue checkedSet checkedSortedMap checkedSortedSet copy disjoint emptyEnumeration
  emptyListIterator emptyNavigableMap emptyNavigableSet emptySortedMap emptySortedSet enumeration fill frequency
  indexOfSubList lastIndexOfSubList list nCopies newSequencedSetFromMap newSetFromMap replaceAll reverseOrder
  rotate shuffle swap synchronizedNavigableMap synchronizedNavigableSet synchronizedSortedMap synchronizedSortedSet
  unmodifiableNavigableMap unmodifiableNavigableSet unmodifiableSequencedCollection unmodifiableSequencedMap
  unmodifiableSequencedSet unmodifiableSortedMap unmodifiableSortedSet

final class UUID implements Comparable<UUID>, Serializable
static UUID randomUUID()
static UUID fromString(String)
~ clockSequence getLeastSignificantBits getMostSignificantBits nameUUIDFromBytes node timestamp variant version

final class Locale implements Cloneable, Serializable
static Locale ROOT|ENGLISH|US

class Date implements Comparable<Date>, Cloneable, Serializable
long getTime()
boolean before|after(Date)
Instant toInstant()
~ UTC from getDate getDay getHours getMinutes getMonth getSeconds getTimezoneOffset getYear parse setDate setHours
  setMinutes setMonth setSeconds setTime setYear toGMTString toLocaleString
${throwables("RuntimeException", "NoSuchElementException ConcurrentModificationException")}`,
};
