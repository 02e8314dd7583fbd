package sparse

import (
	"cmp"
	"math"
	"slices"
)

// tidy sorts, merges, trims and rescales a row, or says what is wrong with it.
func (b *builder) tidy(s span, found survey) (span, *Fault) {
	suspect := found.negative || !(found.sum <= math.MaxFloat64)
	if suspect || (b.offsets != nil && !found.tidy) {
		if fault := b.findFault(s); fault != nil {
			return s, fault
		}
	}
	if !found.tidy && b.offsets == nil {
		s = b.dropZeros(s)
	} else if !found.tidy {
		s = b.sortAndMerge(s)
	}
	sum := found.sum
	if !(sum > 0) || math.IsInf(sum, 0) || (!b.normalize && math.Abs(sum-1) > SumTolerance) {
		return s, &Fault{Kind: BadSum, Value: sum}
	}
	if math.Abs(sum-1) > sumRounding {
		b.divided = 1
		values := b.values[s.value : s.value+s.length]
		for k := range values {
			values[k] /= sum
		}
	}
	return s, nil
}

func (b *builder) findFault(s span) *Fault {
	for k, p := range b.values[s.value : s.value+s.length] {
		at := int(s.index) + k
		column := int(b.indices[at])
		if column < 0 || column >= b.Columns {
			return &Fault{Kind: BadColumn, At: at, Value: float64(column)}
		}
		if !(p >= 0) || p > math.MaxFloat64 {
			return &Fault{Kind: BadProbability, At: column, Value: p}
		}
	}
	return nil
}

// dropZeros shortens a dense row: to a run if that is long and at least half
// full, and otherwise to its nonzero entries.
func (b *builder) dropZeros(s span) span {
	values := b.values[s.value : s.value+s.length]
	start := len(b.indices)
	b.indices = appendNonzero(b.indices, values)
	columns := b.indices[start:]
	if len(columns) >= shortestRun {
		first, length := columns[0], columns[len(columns)-1]-columns[0]+1
		if int(length) <= 2*len(columns) {
			b.indices = b.indices[:start]
			return span{value: s.value + first, index: first, length: length}
		}
	}
	for k, column := range columns {
		values[k] = values[column]
	}
	return span{value: s.value, index: int32(start), length: int32(len(columns))}
}

func (b *builder) sortAndMerge(s span) span {
	kept, merged := SortAndMerge(b.indices[s.index:s.index+s.length], b.values[s.value:s.value+s.length])
	s.length, b.merged = int32(kept), max(b.merged, merged)
	return s
}

// SortAndMerge orders a row's columns in place, adds up those that repeat, and drops its zeros.
// It returns how many entries are left, and how many were added to another.
func SortAndMerge(columns []int32, values []float64) (kept, merged int) {
	if len(values) <= shortestRun {
		insertionSort(columns, values)
	} else if !slices.IsSorted(columns) {
		sorted := make([]entry, len(values))
		for k, p := range values {
			sorted[k] = entry{columns[k], p}
		}
		slices.SortFunc(sorted, func(x, y entry) int { return cmp.Compare(x.column, y.column) })
		for k, e := range sorted {
			columns[k], values[k] = e.column, e.value
		}
	}
	for k := 0; k < len(values); k++ {
		column, sum := columns[k], values[k]
		for ; k+1 < len(values) && columns[k+1] == column; k++ {
			sum, merged = sum+values[k+1], merged+1
		}
		if sum != 0 {
			columns[kept], values[kept] = column, sum
			kept++
		}
	}
	return kept, merged
}

type entry struct {
	column int32
	value  float64
}

// insertionSort is several times quicker in wasm than a sort that calls back.
func insertionSort(columns []int32, values []float64) {
	for k := 1; k < len(columns); k++ {
		column, value, at := columns[k], values[k], k
		for ; at > 0 && columns[at-1] > column; at-- {
			columns[at], values[at] = columns[at-1], values[at-1]
		}
		columns[at], values[at] = column, value
	}
}
