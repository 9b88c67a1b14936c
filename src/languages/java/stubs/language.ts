/** `java.lang`, and the members of an array. The methods of `Object` belong to every type, and are not listed. */

const BITS = "compareUnsigned toUnsignedLong";
const WIDE_BITS = `bitCount compress divideUnsigned expand highestOneBit lowestOneBit numberOfLeadingZeros
  numberOfTrailingZeros remainderUnsigned reverse reverseBytes rotateLeft rotateRight signum toUnsignedString`;
const FRACTIONS = "MAX_EXPONENT MIN_EXPONENT MIN_NORMAL PRECISION toHexString";

const box = (name: string, primitive: string, members: string, others: string) => `
final class ${name} extends Number implements Comparable<${name}>, Constable${/Byte|Short/.test(name) ? "" : ", ConstantDesc"}
static ${primitive} MIN_VALUE|MAX_VALUE
static ${name} valueOf(${primitive})
static ${name} valueOf(String)
static int compare(${primitive}, ${primitive})
static int hashCode(${primitive})
int hashCode()
static String toString(${primitive})
String toString()
int compareTo(${name})
${members}
~ BYTES SIZE TYPE ${others}
`;

const integer = (name: string, primitive: string, parser: string) =>
  box(
    name,
    primitive,
    `static ${primitive} parse${parser}(String)
static ${primitive} parse${parser}(String, int)
static ${primitive} parse${parser}(CharSequence, int, int, int)
static ${name} valueOf(String, int)
static ${primitive} min|max|sum(${primitive}, ${primitive})
static String toHexString|toOctalString|toBinaryString(${primitive})
static String toString(${primitive}, int)`,
    `decode get${name} parseUnsigned${parser} ${BITS} ${WIDE_BITS}`,
  );

const small = (name: string, primitive: string) =>
  box(
    name,
    primitive,
    `static ${primitive} parse${name}(String)
static ${primitive} parse${name}(String, int)
static ${name} valueOf(String, int)`,
    `decode ${name === "Short" ? "reverseBytes " : ""}toUnsignedInt ${BITS}`,
  );

const fraction = (name: string, primitive: string, others: string) =>
  box(
    name,
    primitive,
    `static ${primitive} NaN|POSITIVE_INFINITY|NEGATIVE_INFINITY
static ${primitive} parse${name}(String)
static ${primitive} min|max|sum(${primitive}, ${primitive})
static boolean isNaN|isInfinite|isFinite(${primitive})
boolean isNaN|isInfinite()`,
    `${FRACTIONS} ${others}`,
  );

const builder = (name: string) => `
final class ${name} implements Appendable, CharSequence, Comparable<${name}>, Serializable
${name}()
${name}(int)
${name}(CharSequence)
${name} append(Object)
${name} append(CharSequence)
${name} append(char)
${name} append(CharSequence, int, int)
${name} append(char[], int, int)
${name} insert(int, Object)
${name} insert(int, CharSequence, int, int)
${name} insert(int, char[], int, int)
${name} appendCodePoint|deleteCharAt(int)
${name} delete(int, int)
${name} replace(int, int, String)
${name} reverse()
int indexOf|lastIndexOf(String)
int indexOf|lastIndexOf(String, int)
String substring(int)
String substring(int, int)
void setLength|ensureCapacity(int)
void setCharAt(int, char)
~ capacity codePointAt codePointBefore codePointCount offsetByCodePoints repeat trimToSize
`;

export const throwables = (parent: string, names: string): string =>
  names.replace(/\w+\s*/g, (name) => `\nclass ${name.trim()} extends ${parent}\n~\n`);

const CAUSED = "Throwable Exception RuntimeException IllegalArgumentException IllegalStateException";
const withConstructors = (text: string) =>
  text.replace(/^class (\w+).*/gm, (header, name: string) =>
    CAUSED.split(" ").includes(name)
      ? `${header}\n${name}()\n${name}(String)\n${name}(Throwable)\n${name}(String, Throwable)`
      : header,
  );

const THROWABLES = withConstructors(`
class Throwable implements Serializable
String getMessage|getLocalizedMessage()
Throwable getCause|fillInStackTrace()
Throwable initCause(Throwable)
void addSuppressed(Throwable)
Throwable[] getSuppressed()
~ getStackTrace printStackTrace setStackTrace
${throwables("Throwable", "Exception Error")}
${throwables("Error", "AssertionError")}
${throwables("Exception", "RuntimeException InterruptedException CloneNotSupportedException")}
${throwables(
  "RuntimeException",
  `IllegalArgumentException IllegalStateException UnsupportedOperationException NullPointerException
  IndexOutOfBoundsException ClassCastException ArithmeticException SecurityException`,
)}
${throwables("IllegalArgumentException", "NumberFormatException")}`);

const arithmetic = (type: string) => `static ${type} min|max(${type}, ${type})\nstatic ${type} abs(${type})`;

export const LANGUAGE = {
  language: `
final class ArrayOf<T>
int length
T[] clone()
~`,

  "java.lang.constant": `
interface Constable
~ describeConstable

interface ConstantDesc
~ resolveConstantDesc`,

  "java.lang.reflect": `
interface Type
String getTypeName()

interface ParameterizedType extends Type
Type[] getActualTypeArguments()
Type getRawType|getOwnerType()`,

  "java.lang.ref": `
class Reference<T>
T get()
~ clear enqueue isEnqueued reachabilityFence refersTo

class WeakReference<T> extends Reference<T>
WeakReference(T)
~

class SoftReference<T> extends Reference<T>
SoftReference(T)
~`,

  "java.lang": `
class Object
~

interface Cloneable
~

final class Void
~ TYPE

interface Runnable
abstract void run()
~

interface AutoCloseable
abstract void close()
~

interface Comparable<T>
abstract int compareTo(T)
~

interface Iterable<T>
abstract Iterator<T> iterator()
void forEach(Consumer<? super T>)
~ spliterator

interface Appendable
Appendable append(CharSequence)
Appendable append(char)
Appendable append(CharSequence, int, int)
~

interface Readable
~ read

interface CharSequence
int length()
char charAt(int)
boolean isEmpty()
CharSequence subSequence(int, int)
IntStream chars|codePoints()
~ compare getChars

final class String implements CharSequence, Comparable<String>, Serializable, Constable, ConstantDesc
String()
String(String)
String(StringBuilder)
String(StringBuffer)
String(char[])
String(byte[])
boolean isBlank()
boolean equalsIgnoreCase|endsWith|startsWith|matches(String)
boolean startsWith(String, int)
boolean contains|contentEquals(CharSequence)
boolean regionMatches(int, String, int, int)
boolean regionMatches(boolean, int, String, int, int)
int compareTo|compareToIgnoreCase|indexOf|lastIndexOf(String)
int indexOf|lastIndexOf|codePointAt|codePointBefore(int)
int indexOf|lastIndexOf|codePointCount|offsetByCodePoints(int, int)
int indexOf|lastIndexOf(String, int)
int indexOf(int, int, int)
int indexOf(String, int, int)
String trim|strip|stripLeading|stripTrailing|stripIndent|translateEscapes|intern|toLowerCase|toUpperCase()
String toLowerCase|toUpperCase(Locale)
String substring|repeat|indent(int)
String substring(int, int)
String concat(String)
String replace(char, char)
String replace(CharSequence, CharSequence)
String replaceAll|replaceFirst(String, String)
String formatted(Object...)
String[] split(String)
String[] split|splitWithDelimiters(String, int)
char[] toCharArray()
byte[] getBytes()
byte[] getBytes(String)
byte[] getBytes(Charset)
void getBytes(int, int, byte[], int)
Stream<String> lines()
static String valueOf(Object)
static String valueOf(char[], int, int)
static String format(String, Object...)
static String format(Locale, String, Object...)
static String join(CharSequence, CharSequence...)
static String join(CharSequence, Iterable<? extends CharSequence>)
~ CASE_INSENSITIVE_ORDER copyValueOf transform
${builder("StringBuilder")}
${builder("StringBuffer")}

class Number implements Serializable
byte byteValue()
short shortValue()
int intValue()
long longValue()
float floatValue()
double doubleValue()
~
${small("Byte", "byte")}
${small("Short", "short")}
${integer("Integer", "int", "Int")}
${integer("Long", "long", "Long")}
${fraction("Float", "float", "float16ToFloat floatToFloat16 floatToIntBits floatToRawIntBits intBitsToFloat")}
${fraction("Double", "double", "doubleToLongBits doubleToRawLongBits longBitsToDouble")}

final class Boolean implements Comparable<Boolean>, Serializable, Constable
static Boolean TRUE|FALSE
static Boolean valueOf(boolean)
static Boolean valueOf(String)
static boolean parseBoolean|getBoolean(String)
static int compare(boolean, boolean)
static int hashCode(boolean)
int hashCode()
static String toString(boolean)
String toString()
boolean booleanValue()
~ TYPE logicalAnd logicalOr logicalXor

final class Character implements Comparable<Character>, Serializable, Constable
static char MIN_VALUE|MAX_VALUE
static Character valueOf(char)
static boolean isDigit|isLetter|isLetterOrDigit|isWhitespace|isSpaceChar|isUpperCase|isLowerCase|isAlphabetic(int)
static boolean isISOControl|isJavaIdentifierStart|isJavaIdentifierPart|isValidCodePoint|isSupplementaryCodePoint(int)
static boolean isSurrogate|isHighSurrogate|isLowSurrogate(char)
static char toLowerCase|toUpperCase(char)
static int toLowerCase|toUpperCase|charCount|getType|getNumericValue(int)
static int digit(int, int)
static char[] toChars(int)
static int toChars(int, char[], int)
char charValue()
~ BYTES SIZE TYPE codePointAt codePointBefore codePointCount codePointOf compare forDigit getDirectionality getName
  highSurrogate isBmpCodePoint isDefined isEmoji isEmojiComponent isEmojiModifier isEmojiModifierBase isEmojiPresentation
  isExtendedPictographic isIdentifierIgnorable isIdeographic isJavaLetter isJavaLetterOrDigit isMirrored isSpace
  isSurrogatePair isTitleCase isUnicodeIdentifierPart isUnicodeIdentifierStart lowSurrogate offsetByCodePoints
  reverseBytes toCodePoint toTitleCase

class Enum<E> implements Comparable<E>, Serializable, Constable
String name()
int ordinal()
static <T> T valueOf(Class<T>, String)
~ EnumDesc

class Record
~

final class Class<T> implements Serializable, Constable, java.lang.reflect.Type, AnnotatedElement, GenericDeclaration, TypeDescriptor.OfField
String getName|getSimpleName|getCanonicalName|getPackageName()
boolean isInstance(Object)
boolean isAssignableFrom(Class<?>)
boolean isArray|isEnum|isInterface|isPrimitive()
T cast(Object)
T newInstance()
T[] getEnumConstants()
<A> A getAnnotation(Class<A>)

final class Math
${["int", "long", "float", "double"].map(arithmetic).join("\n")}
static double sqrt|floor|ceil|log|log10|exp|sin|cos|tan(double)
static double pow(double, double)
static double random()
static int round(float)
static long round(double)
static int toIntExact(long)

final class System
static PrintStream out|err
static InputStream in
static long currentTimeMillis|nanoTime()
static String lineSeparator()
static String getProperty|getenv(String)
static String getProperty(String, String)
static Map<String,String> getenv()
static void arraycopy(Object, int, Object, int, int)

class ThreadLocal<T>
static <S> ThreadLocal<S> withInitial(Supplier<? extends S>)
T get|initialValue()
void set(T)
void remove()
~

class Thread implements Runnable
static Thread currentThread()
static void sleep(long)
static void sleep(long, int)
static void sleep(Duration)
String getName()
boolean isAlive|isInterrupted|isDaemon()
void setName(String)
void setDaemon(boolean)
${THROWABLES}`,
};
