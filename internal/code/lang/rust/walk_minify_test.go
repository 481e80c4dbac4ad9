package rust

import (
	"reflect"
	"testing"
)

func TestMinifyingKeepsFacts(t *testing.T) {
	const items = `//! The shop.
//! It sells.
/// A cart.
///
/// It holds "items".
#[derive(Debug)]
pub struct Cart;

when_enabled! {
    /// Opens it.
    pub fn open() -> Cart {
        // First
        make(1) // and last
    }
}

flags! {
    pub struct Mode: u8 { const QUIET = level(); }
}
`
	for name, source := range map[string]string{
		"items":                   items,
		"comment ends a string":   items + "fn a() { let s = \"\n    // end\"; after(s); }\nfn b() {}\n",
		"macro opens in a string": items + "fn a() {\n    let s = \"m! {\n        pub\"; after(s);\n    if s {\n    }\n}\n",
	} {
		if len(minify(source).Text) >= len(source) {
			t.Errorf("%s: nothing is left out", name)
		}
		short, err := Languages[0].Extract(t.Context(), source)
		grammar.Minify = nil
		whole, _ := Languages[0].Extract(t.Context(), source)
		grammar.Minify = minify
		if err != nil || !reflect.DeepEqual(short, whole) {
			t.Errorf("%s: %v\nminified: %+v\nwhole: %+v", name, err, short, whole)
		}
	}
}
