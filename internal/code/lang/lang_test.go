package lang

import "testing"

func TestConventions(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a/x.go", "a/y.go"}: true, {"x.swift", "y.swift"}: true,
		{"a/x.go", "b/y.go"}: false, {"X.java", "Y.kt"}: false, {"x.kts", "y.kts"}: false, {"x.py", "y.py"}: false, {"x", "y"}: false,
	} {
		if got := SharePackage(pair[0], pair[1]); got != want {
			t.Errorf("%v share a package: got %t", pair, got)
		}
	}
	if !StandsForFolder("__init__") || !StandsForFolder("index") || StandsForFolder("init") {
		t.Errorf("the files that stand for their folder are %v", folderFiles)
	}
	if !ConventionsOf("a.py").IsSpecial("__enter__") || ConventionsOf("a.txt").IsSpecial("__enter__") {
		t.Error("special names are not those of one language")
	}
}
