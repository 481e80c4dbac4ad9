package words

import (
	"slices"
	"strings"
	"testing"
)

func TestCompounds(t *testing.T) {
	got := slices.Collect(Compounds(`<a data-user_id="x" class="btn nav-item">{{ userId }} USER_ID _private 2026-12-25 a - b Plain`))
	if want := strings.Fields("user_id data-user_id nav-item userId USER_ID"); !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestShape(t *testing.T) {
	for _, name := range []string{"userId", "USER_ID", "user-id", "UserID"} {
		if Shape(name) != Shape("user_id") {
			t.Errorf("%s has another shape than user_id", name)
		}
	}
	if Shape("user_id") == Shape("users_id") {
		t.Error("two names have one shape")
	}
}
