package php

import (
	"strings"

	"github.com/dossier/dossier/internal/base/text"
)

// isStandardName knows the global names of PHP that projects also use in their namespaces and classes, or define for older versions.
func isStandardName(name string) bool {
	return text.HasAnyPrefix(name, "array_", "ctype_", "curl_", "date_", "file_", "filter_", "get_", "hash_", "http_", "idn_", "is_", "json_", "mb_",
		"ob_", "parse_", "password_", "preg_", "random_", "session_", "str_", "stream_", "Array", "Date", "Json", "Reflection", "Spl", "PHP_",
		"JSON_", "CURL", "E_") ||
		strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Iterator") ||
		text.IsListed(name, " Attribute Closure Countable Directory Generator Locale Normalizer Override PDO Serializable Stringable Throwable"+
			" Traversable abs assert basename ceil compact copy count current date define defined dirname each empty end explode extract"+
			" file floor flush getenv glob hash header implode isset join key link list log mail max min mkdir next pack prev range rename"+
			" reset rewind round serialize setcookie shuffle sleep sort sprintf stat system time touch trim unlink unpack unserialize ")
}
