/** Streams of bytes and characters, files and addresses. */

import { throwables } from "./language.js";

export const INPUT_OUTPUT = {
  "java.sql": `
interface Connection extends AutoCloseable

interface Statement extends AutoCloseable

interface PreparedStatement extends Statement

interface CallableStatement extends PreparedStatement

interface ResultSet extends AutoCloseable
`,
  "java.io": `
interface Serializable
~

interface Closeable extends AutoCloseable
~

interface Flushable
abstract void flush()
~

class InputStream implements Closeable
int read|available()
int read(byte[])
int read(byte[], int, int)
long skip(long)
byte[] readAllBytes()
void mark(int)
void reset()
boolean markSupported()
~ nullInputStream readNBytes skipNBytes transferTo

class FilterInputStream extends InputStream
InputStream in
~

class ByteArrayInputStream extends InputStream
ByteArrayInputStream(byte[])
ByteArrayInputStream(byte[], int, int)
byte[] buf
int pos|mark|count
~

class BufferedInputStream extends FilterInputStream
BufferedInputStream(InputStream)
BufferedInputStream(InputStream, int)
byte[] buf
int pos|count|markpos|marklimit
~

class FileInputStream extends InputStream
~ getChannel getFD

class OutputStream implements Closeable, Flushable
void write(int)
void write(byte[])
void write(byte[], int, int)
~ nullOutputStream

class FilterOutputStream extends OutputStream
OutputStream out
~

class ByteArrayOutputStream extends OutputStream
byte[] buf
int count
byte[] toByteArray()
int size()
~ reset toString writeBytes writeTo

class FileOutputStream extends OutputStream
~ getChannel getFD

class PrintStream extends FilterOutputStream implements Appendable
void println()
void print|println(Object)
~ append charset checkError clearError format printf setError writeBytes

class Reader implements Readable, Closeable
Object lock
int read()
int read(char[])
int read(char[], int, int)
~ mark markSupported nullReader of readAllAsString readAllLines ready reset skip transferTo

class StringReader extends Reader
StringReader(String)
~

class InputStreamReader extends Reader
InputStreamReader(InputStream)
InputStreamReader(InputStream, Charset)
InputStreamReader(InputStream, String)
InputStreamReader(InputStream, CharsetDecoder)
~ getEncoding

class BufferedReader extends Reader
BufferedReader(Reader)
BufferedReader(Reader, int)
String readLine()
Stream<String> lines()
~

class Writer implements Appendable, Closeable, Flushable
Object lock
void write(int)
void write(String)
void write(char[])
void write(String, int, int)
void write(char[], int, int)
Writer append(CharSequence)
Writer append(char)
Writer append(CharSequence, int, int)
~ nullWriter

class StringWriter extends Writer
~ append getBuffer

class File implements Comparable<File>, Serializable
File(String)
File(URI)
File(String, String)
File(File, String)
static String separator|pathSeparator
static char separatorChar|pathSeparatorChar
String getName|getPath|getParent|getAbsolutePath|getCanonicalPath()
File getParentFile|getAbsoluteFile|getCanonicalFile()
boolean exists|isFile|isDirectory|isAbsolute|delete|mkdir|mkdirs|createNewFile|canRead|canWrite()
long length|lastModified()
Path toPath()
URI toURI()
~ canExecute createTempFile deleteOnExit getFreeSpace getTotalSpace getUsableSpace isHidden list listFiles listRoots
  renameTo setExecutable setLastModified setReadOnly setReadable setWritable toURL

class UncheckedIOException extends RuntimeException
IOException getCause()
~
${throwables("Exception", "IOException")}
${throwables("IOException", "FileNotFoundException EOFException")}`,

  "java.nio.file": `
interface Watchable
~ register

interface Path extends Comparable<Path>, Iterable<Path>, Watchable
static Path of(String, String...)
static Path of(URI)
Path getParent|getFileName|getRoot|normalize|toAbsolutePath()
Path resolve|resolveSibling(String)
Path resolve|resolveSibling|relativize(Path)
Path resolve(String, String...)
Path resolve(Path, Path...)
boolean startsWith|endsWith(String)
boolean startsWith|endsWith(Path)
boolean isAbsolute()
File toFile()
URI toUri()
Iterator<Path> iterator()
~ getFileSystem getName getNameCount subpath toRealPath

final class Paths
static Path get(String, String...)
static Path get(URI)
~

final class Files
static boolean exists|notExists|isDirectory|isRegularFile(Path, LinkOption...)
static boolean deleteIfExists(Path)
static byte[] readAllBytes(Path)
static String readString(Path)
static List<String> readAllLines(Path)
static InputStream newInputStream(Path, OpenOption...)
static OutputStream newOutputStream(Path, OpenOption...)
static Stream<Path> list(Path)`,

  "java.nio.charset": `
class Charset implements Comparable<Charset>
static Charset forName(String)
static Charset defaultCharset()
String name()
~ aliases availableCharsets canEncode contains decode displayName encode forName isRegistered isSupported newDecoder
  newEncoder

final class StandardCharsets
static Charset UTF_8|UTF_16|UTF_16BE|UTF_16LE|US_ASCII|ISO_8859_1`,

  "java.net": `
final class URI implements Comparable<URI>, Serializable
static URI create(String)
String getScheme|getHost|getPath|getQuery|getFragment|getAuthority|toASCIIString()
int getPort()
URL toURL()
~ getRawAuthority getRawFragment getRawPath getRawQuery getRawSchemeSpecificPart getRawUserInfo getSchemeSpecificPart
  getUserInfo isAbsolute isOpaque normalize parseServerAuthority relativize resolve

final class URL implements Serializable
String getProtocol|getHost|getPath|getFile|getQuery|getRef|getAuthority|getUserInfo|toExternalForm()
int getPort|getDefaultPort()
InputStream openStream()
URI toURI()
~ getContent of openConnection sameFile setURLStreamHandlerFactory`,
};
