/** The headers of the C library that a unit must include for itself, since no other standard header brings them along. */

import { wordSet } from "../builder.js";

const DECLARED_IN: Readonly<Record<string, string>> = {
  "<assert.h>": "assert",
  "<ctype.h>": "isalnum isalpha isdigit islower isprint ispunct isspace isupper isxdigit tolower toupper",
  "<errno.h>": "errno EINVAL ENOENT ENOMEM EAGAIN EEXIST ERANGE",
  "<math.h>": "ceil cos exp fabs floor fmod log log10 pow round sin sqrt tan",
  "<stdio.h>": `fclose fflush fgets fopen fprintf fputc fputs fread fseek ftell fwrite perror printf putchar puts snprintf
    sprintf sscanf stderr stdin stdout vfprintf vsnprintf`,
  "<stdlib.h>": `abort atoi bsearch calloc exit free getenv malloc qsort realloc strtod strtol strtoul EXIT_FAILURE
    EXIT_SUCCESS`,
  "<string.h>": `memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strdup strerror strlen strncmp strncpy
    strrchr strstr`,
};

const HEADER_BY_NAME = new Map(
  Object.entries(DECLARED_IN).flatMap(([header, names]) => [...wordSet(names)].map((name) => [name, header] as const)),
);

/** Beside any other header of the system or a dependency, a unit may have any of those above. */
const SELF_CONTAINED = new Set([
  ...Object.keys(DECLARED_IN),
  ...wordSet(`<dirent.h> <fcntl.h> <float.h> <inttypes.h> <limits.h> <locale.h> <poll.h> <pthread.h> <setjmp.h> <signal.h>
    <stdarg.h> <stdbool.h> <stddef.h> <stdint.h> <strings.h> <sys/socket.h> <sys/stat.h> <sys/time.h> <sys/types.h>
    <sys/wait.h> <time.h> <unistd.h>`),
]);

/** The names that a unit has no header for, each with that header, given all that it includes from outside. */
export function undeclaredStandardNames(included: readonly string[]): Map<string, string> {
  const isKnown = included.every((header) => SELF_CONTAINED.has(header));
  return new Map(isKnown ? [...HEADER_BY_NAME].filter(([, header]) => !included.includes(header)) : []);
}
