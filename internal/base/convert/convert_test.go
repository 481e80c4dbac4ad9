package convert

import (
	"slices"
	"testing"
)

func TestPartsOfAList(t *testing.T) {
	list, odd := []int{3, 2, 3, 1}, func(n int) bool { return n%2 == 1 }
	if got := Filter(list, odd); !slices.Equal(got, []int{3, 3, 1}) || Count(list, odd) != len(got) {
		t.Errorf("Filter gave %v, and Count %d", got, Count(list, odd))
	}
	if got := Unique(list); !slices.Equal(got, []int{3, 2, 1}) {
		t.Errorf("Unique gave %v", got)
	}
	if got := UniqueBy(list, odd); !slices.Equal(got, []int{3, 2}) {
		t.Errorf("UniqueBy gave %v", got)
	}
	if !Shares(list, 9, 1) || Shares(list, 9) || Filter([]int{2}, odd) != nil {
		t.Error("Shares is wrong, or Filter gives a list for nothing")
	}
}
