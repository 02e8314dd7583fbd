package kernel

import (
	"math/bits"
	"slices"
)

// RowSet is a set of a matrix's distinct rows, for products that need only some.
type RowSet struct {
	matrix  *Matrix
	members []uint64
	list    []int32
}

// NewRowSet returns an empty set.
func (m *Matrix) NewRowSet() *RowSet {
	return &RowSet{matrix: m, members: make([]uint64, (len(m.spans)+63)/64)}
}

// AddRange includes the distinct rows behind count rows of the matrix, from row first on.
func (set *RowSet) AddRange(first, count int) {
	for _, r := range set.matrix.RowOf[first : first+count] {
		set.include(r)
	}
}

// AddChosen includes the distinct row behind row s·width + chosen[s], for each s.
func (set *RowSet) AddChosen(chosen []int32, width int) {
	rowOf := set.matrix.RowOf
	for s, a := range chosen {
		set.include(rowOf[s*width+int(a)])
	}
}

func (set *RowSet) include(r int32) {
	*(*uint64)(offset(set.members, int(r>>6))) |= 1 << (r & 63)
}

// Clear empties the set.
func (set *RowSet) Clear() { clear(set.members) }

func (set *RowSet) sorted() []int32 {
	count := 0
	for _, members := range set.members {
		count += bits.OnesCount64(members)
	}
	set.list = slices.Grow(set.list[:0], count)
	for k, members := range set.members {
		for ; members != 0; members &= members - 1 {
			set.list = append(set.list, int32(k<<6+bits.TrailingZeros64(members)))
		}
	}
	return set.list
}
