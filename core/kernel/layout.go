package kernel

import "unsafe"

// An estimate often differs from its true model only in the probabilities, and not in where they lie.

// ShareLayout frees m's columns and index if other's are equal. No row of either changes.
func (m *Matrix) ShareLayout(other *Matrix, pace *Pace) {
	if m.hasLayoutOf(other, pace) {
		m.RowOf, m.spans, m.indices = other.RowOf, other.spans, other.indices
	}
}

func (m *Matrix) hasLayoutOf(other *Matrix, pace *Pace) bool {
	return m.Columns == other.Columns && len(m.values) == len(other.values) && sameBytes(m.indices, other.indices, pace) &&
		sameBytes(m.RowOf, other.RowOf, pace) && sameBytes(m.spans, other.spans, pace)
}

func sameBytes[T int32 | span](x, y []T, pace *Pace) bool {
	const wordsAtOnce = 1 << 14
	if len(x) != len(y) || offset(x, 0) == offset(y, 0) {
		return len(x) == len(y)
	}
	p, q, count := offset(x, 0), offset(y, 0), int64(len(x))*int64(unsafe.Sizeof(x[0]))/4
	differ := uint64(index(p, count-1) ^ index(q, count-1))
	for k := int64(0); k < count/2 && differ == 0; pace.Spend(wordsAtOnce) {
		for end := min(k+wordsAtOnce, count/2); k < end; k++ {
			differ |= word(p, k) ^ word(q, k)
		}
	}
	return differ == 0
}

// Variation bounds the total variation between row i of m and row i of other, for every i.
// It is 1 unless the two have the same layout.
func (m *Matrix) Variation(other *Matrix, pace *Pace) (largest float64) {
	if !m.hasLayoutOf(other, pace) {
		return 1
	}
	pace.Blocks(len(m.spans), m.entries, func(from, to int) {
		values, others, most := offset(m.values, 0), offset(other.values, 0), splat(largest)
		for _, s := range m.spans[from:to] {
			k, end, sum := int64(s.value), int64(s.value+s.length), splat(0)
			for ; k+2 <= end; k += 2 {
				sum = sum.Add(load(values, k).Sub(load(others, k)).Abs())
			}
			if k < end {
				sum = sum.Add(join(number(values, k)-number(others, k), 0).Abs())
			}
			most = greater(splat((low(sum)+high(sum))/2), most)
		}
		largest = low(most)
	})
	return largest + m.Rounding()
}
