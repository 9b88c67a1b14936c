import { wordSet } from "../builder.js";

/** In angle brackets these mean the system's headers, even where a project has files of the same name. */
export const STANDARD_HEADERS = wordSet(`assert.h complex.h ctype.h dirent.h endian.h errno.h fcntl.h float.h getopt.h
  inttypes.h limits.h locale.h malloc.h math.h memory.h netdb.h poll.h pthread.h sched.h semaphore.h setjmp.h signal.h
  stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h syslog.h termios.h threads.h time.h
  unistd.h wchar.h windows.h sys/socket.h sys/stat.h sys/time.h sys/types.h algorithm array atomic chrono deque exception
  filesystem format functional future iterator limits list map memory mutex new optional queue random regex set span
  err.h dlfcn.h fnmatch.h glob.h grp.h libgen.h pwd.h regex.h spawn.h sysexits.h stack string thread tuple utility variant vector version`);

const INTEGER_NAME =
  /^(U?INT(_LEAST|_FAST)?(\d+|PTR|MAX)_(MIN|MAX|C)|u?int(_least|_fast)?(\d+|ptr|max)_t|(PRI|SCN)[diouxX]\w+)$/;
const THREAD_NAME =
  /^(pthread_(attr|cond|create|join|key|mutex|once|rwlock|self|t)(_\w+)?|PTHREAD_\w+_INIT(IALIZER)?)$/;

/** A project that stops declaring one of these for itself still has the system's. */
export const isStandardName = (name: string): boolean =>
  STANDARD_NAMES.has(name) || SYSTEM_NUMBERS.has(name) || INTEGER_NAME.test(name) || THREAD_NAME.test(name);

/** Types of the standard, of system headers, GLib and Qt, of which we know only that they are arithmetic. */
export const SYSTEM_NUMBERS = wordSet(`sig_atomic_t wchar_t wint_t char8_t char16_t char32_t clock_t clockid_t pid_t
  uid_t gid_t mode_t dev_t ino_t nlink_t blksize_t blkcnt_t socklen_t sa_family_t in_port_t in_addr_t useconds_t
  suseconds_t rlim_t nfds_t u_char u_short u_int u_long u_int8_t u_int16_t u_int32_t u_int64_t int_fast8_t int_fast16_t
  int_fast32_t int_fast64_t uint_fast8_t uint_fast16_t uint_fast32_t uint_fast64_t atomic_bool atomic_int atomic_uint
  atomic_long atomic_ulong atomic_size_t gboolean gint guint gint8 guint8 gint16 guint16 gint32 guint32 gint64 guint64
  gchar guchar gunichar gshort gushort glong gulong gsize gssize gfloat gdouble qint8 quint8 qint16 quint16 qint32 quint32 qint64 quint64 qsizetype qreal`);

const STANDARD_NAMES = wordSet(`std errno assert offsetof va_list va_start va_arg va_end va_copy size_t ssize_t
  ptrdiff_t intptr_t uintptr_t off_t time_t wchar_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t FILE
  EOF stdin stdout stderr SIZE_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX INT8_MAX INT16_MAX INT32_MAX INT64_MAX UINT8_MAX
  UINT16_MAX UINT32_MAX UINT64_MAX CHAR_BIT PATH_MAX M_PI NAN INFINITY EXIT_SUCCESS EXIT_FAILURE malloc calloc realloc free
  abort exit atexit getenv setenv qsort bsearch rand srand abs labs atoi atol atof strtol strtoul strtoll strtoull strtod
  strtof memcpy memmove memset memcmp memchr strlen strnlen strcpy strncpy strcat strncat strcmp strncmp strcasecmp
  strncasecmp strchr strrchr strstr strcasestr strtok strtok_r strdup strndup strerror strspn strcspn strlcpy strlcat
  printf fprintf sprintf snprintf vprintf vfprintf vsprintf vsnprintf asprintf scanf sscanf puts putchar getchar fputs fgets
  fopen fclose fread fwrite fseek ftell fflush perror getline isalpha isdigit isalnum isspace isupper islower isprint
  isxdigit tolower toupper sin cos tan asin acos atan atan2 sqrt pow exp log log2 log10 floor ceil round lrint fabs fmod
  fmin fmax sinf cosf tanf asinf acosf atanf atan2f sqrtf powf expf logf floorf ceilf roundf lrintf fabsf fmodf fminf
  fmaxf isnan isinf isfinite time clock clock_gettime gettimeofday nanosleep usleep sleep timespec timeval tm htons htonl
  ntohs ntohl open close read write pollfd POLLIN POLLOUT POLLPRI POLLERR POLLHUP POLLNVAL optarg optind opterr optopt
  no_argument required_argument optional_argument environ gpointer gconstpointer qApp
  getopt getopt_long STDIN_FILENO STDOUT_FILENO STDERR_FILENO SEEK_SET SEEK_CUR SEEK_END EINTR EAGAIN EINVAL ENOENT ENOMEM`);

export const COMMON_MEMBERS =
  wordSet(`append assign at back begin c_str capacity cbegin cend clear close compare contains
  count data emplace emplace_back empty end erase fill find find_first_of find_last_of first flush front get good has_value
  insert join length load lock lower_bound max min name notify_all notify_one open pop pop_back pop_front push push_back
  push_front rbegin read release rend replace reserve reset resize rfind second size store str string substr swap top
  try_lock type unlock upper_bound value value_or wait wait_for what write tv_sec tv_nsec tv_usec st_size st_mode sin_addr
  sin_port sin_family iov_base iov_len isEmpty isNull isValid toString toStdString setText setValue setEnabled
  value_type size_type key_type mapped_type first_type second_type element_type difference_type const_iterator const_reference`);
