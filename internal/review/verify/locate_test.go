package verify

import "testing"

func TestAccentsMatchHoweverTheyAreComposed(t *testing.T) {
	if got, want := squeeze([]string{"apre\u0300s"}).Text, squeeze([]string{"apr\u00e8s"}).Text; got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
}
