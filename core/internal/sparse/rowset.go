package sparse

import (
	"math/bits"
	"slices"
	"unsafe"

	. "mdpbounds/core/internal/lanes"
)

// RowSet is a set of a matrix's distinct rows, for products that need only some.
type RowSet struct {
	matrix  *Matrix
	members []uint64
	// list holds the members in order, or nothing if they have changed.
	list []int32
}

// NewRowSet returns an empty set.
func (m *Matrix) NewRowSet() *RowSet {
	return &RowSet{matrix: m, members: make([]uint64, (len(m.spans)+63)/64)}
}

// Add includes the distinct row behind row i.
func (set *RowSet) Add(i int) {
	set.list = set.list[:0]
	set.include(set.matrix.RowOf[i])
}

// AddStates includes the distinct rows behind rows s·width to (s+1)·width, for each s listed.
func (set *RowSet) AddStates(states []int32, width int) {
	rowOf := set.matrix.RowOf
	set.list = set.list[:0]
	for _, s := range states {
		for _, r := range rowOf[int(s)*width:][:width] {
			set.include(r)
		}
	}
}

// AddChosen includes the distinct row behind row s·width + chosen[s], for each s.
func (set *RowSet) AddChosen(chosen []int32, width int) {
	rowOf := set.matrix.RowOf
	set.list = set.list[:0]
	for s, a := range chosen {
		set.include(rowOf[s*width+int(a)])
	}
}

func (set *RowSet) include(r int32) {
	*(*uint64)(Offset(set.members, int(r>>6))) |= 1 << (r & 63)
}

// Clear empties the set.
func (set *RowSet) Clear() {
	clear(set.members)
	set.list = set.list[:0]
}

// Len returns the number of rows in the set.
func (set *RowSet) Len() int { return len(set.sorted()) }

func (set *RowSet) sorted() []int32 {
	if len(set.list) > 0 {
		return set.list
	}
	count := 0
	for _, members := range set.members {
		count += bits.OnesCount64(members)
	}
	set.list = slices.Grow(set.list, count)[:count]
	out := Offset(set.list, 0)
	for k, members := range set.members {
		for ; members != 0; members &= members - 1 {
			*(*int32)(out) = int32(k<<6 + bits.TrailingZeros64(members))
			out = unsafe.Add(out, 4)
		}
	}
	return set.list
}
