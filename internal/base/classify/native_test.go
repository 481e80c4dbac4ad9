package classify

import "testing"

func TestNativeEcosystems(t *testing.T) {
	for file, want := range map[string]string{
		"db/table_test.cc": "test", "llvm/unittests/ADT/MapTest.cpp": "test", "test/spec_cart.rb": "test", "src/CartTest.php": "test",
		"features/step_definitions/cart.rb": "test", "lib/spec_fetcher.rb": "", "src/latest.cc": "",
		"deps/lua/src/lapi.c": "vendored", "src/3rdparty/zlib/inflate.c": "vendored", "external/client.c": "", "deps/graph/walk.go": "",
		"src/parse.tab.c": "generated", "db/schema.rb": "generated", "lib/cart_pb.rb": "generated", "lib/schema.rb": "",
	} {
		for name, is := range map[string]func(string) bool{"test": Test, "vendored": Vendored, "generated": Generated} {
			if is(file) != (name == want) {
				t.Errorf("%s: %s is %v", file, name, is(file))
			}
		}
	}
	if !GeneratedText("/* A Bison parser, made by GNU Bison 3.8.2.  */\n") {
		t.Error("Bison's output is not taken as generated")
	}
}
