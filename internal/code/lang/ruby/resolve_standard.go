package ruby

import "github.com/dossier/dossier/internal/base/text"

// isObjectMethod knows the methods that every Ruby object or class has, and that projects also define.
func isObjectMethod(name string) bool {
	return text.IsListed(name, " == [] << abort autoload blank? call caller catch class clone const_missing display dup eql? equal? exit extend"+
		" extended fail format freeze frozen? hash include included inherited initialize initialize_copy initialize_dup inspect is_a?"+
		" kind_of? lambda load loop method method_missing methods name new nil? open p pp prepend present? print proc puts raise rand"+
		" require respond_to? respond_to_missing? select send sleep system tap test then throw to_enum to_json to_s warn ")
}

func isStandardConstant(name string) bool {
	return text.HasAnyPrefix(name, "RUBY_", "STD") || text.IsListed(name, " ARGV ENV ArgumentError Array Base64 CGI Class Comparable Data Date Digest Dir ERB Encoding Enumerable Exception File"+
		" FileUtils Hash IO Integer JSON Kernel KeyError Logger Marshal Method Module Monitor Mutex Object Pathname Proc Process Queue"+
		" Random Range Regexp RuntimeError Set Singleton Socket StandardError String StringIO Struct Symbol Tempfile Thread Time Timeout"+
		" TypeError URI YAML ")
}
