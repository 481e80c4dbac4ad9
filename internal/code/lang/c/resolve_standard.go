package c

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

func isSystemHeader(name string) bool {
	return text.IsListed(strings.TrimSuffix(name, ".h"), " assert ctype endian errno error fcntl features float limits link locale malloc"+
		" math memory poll regex sched search signal stdarg stdbool stddef stdint stdio stdlib string strings syslog threads time unistd wchar ")
}

// isStandardName knows the names of the C and POSIX libraries that projects also give to members, or define where a system lacks them.
func isStandardName(name string) bool {
	return text.HasAnyPrefix(name, "_", "PRI", "O_", "S_I", "SIG", "pthread_", "atomic_", "va_", "INT", "UINT") ||
		strings.HasSuffix(name, "_t") && strings.Count(name, "_") == 1 && len(name) <= len("ptrdiff_t") ||
		text.IsListed(name, " EOF MAX MIN PATH_MAX SIZE_MAX SSIZE_MAX LONG_MAX LLONG_MAX abort abs accept access alloca asprintf assert atoi"+
			" basename bind bsearch calloc ceil chdir clock clock_gettime close connect dirname dup exit exp fabs fclose fcntl fflush fileno"+
			" floor fopen fork fprintf fputs fread free fstat fsync fwrite getenv getline getopt getopt_long getpid gettimeofday"+
			" gmtime_r inet_ntop inet_pton ioctl isatty isdigit isfinite isinf isnan isspace kill link listen localtime_r log lseek"+
			" malloc max memchr memcmp memcpy memmem memmove memrchr memset min mkdir mkstemp mmap offsetof open pipe poll pow pread"+
			" printf puts pwrite qsort qsort_r raise rand random read realloc realpath recv remove rename rmdir round select send setenv"+
			" shutdown signal sleep snprintf socket sprintf sqrt stat strcasecmp strcat strchr strcmp strcpy strdup strerror strlcat"+
			" strlcpy strlen strncasecmp strncmp strncpy strndup strnlen strptime strrchr strsep strstr strtod strtok_r strtol strtoll"+
			" strtoul strtoull swap sync system time timegm tolower toupper truncate umask unlink usleep vasprintf vsnprintf wait write ")
}
