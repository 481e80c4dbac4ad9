package keywords

import (
	"slices"
	"testing"
)

func TestNamesHaveShapes(t *testing.T) {
	names := Names("fix(cart): Panic in ./src/cart.go:12 and web/api/orders when Node.js runs `shop sync`, then flush() or Cart::total of Basket 使用redis缓存")
	for _, want := range []Name{
		{"fix", Plain}, {"Panic", Plain}, {"src/cart.go", Path}, {"web/api/orders", Path}, {"Node.js", Plain}, {"sync", Code},
		{"flush", Code}, {"Cart::total", Code}, {"Basket", Capitalized}, {"redis", Plain},
	} {
		if !slices.Contains(names, want) {
			t.Errorf("%v is not among %v", want, names)
		}
	}
}
