package kernel

import "unsafe"

// Greatest returns the k for which values[columns[k]] is greatest. The columns must
// increase. No value may be negative, so that their bits compare as they do, without a branch.
func Greatest(values []float64, columns []int32) int {
	count := int64(len(columns))
	v, c := offset(values, 0), offset(columns, 0)
	need(count > 0 && index(c, 0) >= 0 && index(c, count-1) < int64(len(values)))
	best, at := word(v, index(c, 0)), int64(0)
	k := int64(1)
	for ; k+3 <= count; k += 3 {
		next := unsafe.Add(c, 4*k)
		best, at = keepGreater(best, at, word(v, index(next, 0)), k)
		best, at = keepGreater(best, at, word(v, index(next, 1)), k+1)
		best, at = keepGreater(best, at, word(v, index(next, 2)), k+2)
	}
	for ; k < count; k++ {
		best, at = keepGreater(best, at, word(v, index(c, k)), k)
	}
	return int(at)
}

func keepGreater(best uint64, at int64, other uint64, k int64) (uint64, int64) {
	if other > best {
		best, at = other, k
	}
	return best, at
}
