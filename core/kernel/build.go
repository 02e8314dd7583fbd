package kernel

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

const (
	// SumTolerance is how far from 1 a law may sum and still be rescaled: the
	// error of probabilities printed to seven digits, or held in float32.
	SumTolerance = 1e-6
	// sumRounding is the error of the sum itself, which rescaling cannot remove.
	sumRounding = 1e-15
)

// Options says how New reads its rows.
type Options struct {
	// Normalize rescales every row with a positive sum, however far from 1.
	Normalize bool
	// Skip, if not nil, marks the rows that are neither read nor checked.
	Skip []bool
}

// New checks rows and stores each distinct one once. It takes over the slices
// of rows and rewrites them in place, so a large model is never held twice.
func New(rows Rows, options Options, pace *Pace) (*Matrix, *Fault) {
	if fault := rows.CheckLayout(); fault != nil {
		return nil, fault
	}
	b := newBuilder(rows, options.Normalize)
	rowOf := make([]int32, rows.Count())
	var distinctOf []int32 // Of each stored row that several rows may share, counted from 1.
	if rows.RowOf != nil {
		distinctOf = make([]int32, rows.Stored())
	}
	for i := range rowOf {
		if options.Skip != nil && options.Skip[i] {
			continue
		}
		stored := rows.StoredRow(i)
		if distinctOf != nil && distinctOf[stored] != 0 {
			rowOf[i] = distinctOf[stored] - 1
			continue
		}
		s, hash, fault := b.read(stored)
		if fault != nil {
			fault.Row = i
			return nil, fault
		}
		rowOf[i] = b.intern(s, hash)
		if distinctOf != nil {
			distinctOf[stored] = rowOf[i] + 1
		}
		pace.Spend(4 * (int(s.length) + 8))
	}
	b.RowOf = rowOf
	b.sortByClass()
	b.Pack(pace)
	matrix := b.Matrix
	return &matrix, nil
}

type builder struct {
	Matrix
	offsets   []int32
	normalize bool
	// seen counts the stored rows read so far.
	stored, seen int
	// slots is an open hash table: a hash's top half, then the distinct row plus 1.
	slots   []uint64
	sorting []entry
}

type entry struct {
	column int32
	value  float64
}

func newBuilder(rows Rows, normalize bool) *builder {
	b := &builder{offsets: rows.Offsets, normalize: normalize, stored: rows.Stored()}
	b.Matrix = Matrix{Columns: rows.Columns, values: rows.Values, indices: rows.Indices}
	b.slots = make([]uint64, 2<<bits.Len(uint(min(rows.Stored(), 1<<12))))
	b.spans = make([]span, 0, len(b.slots)/2)
	if rows.Offsets == nil {
		// Every run of a dense matrix points into this one list of columns.
		b.indices = make([]int32, rows.Columns)
		for j := range b.indices {
			b.indices[j] = int32(j)
		}
	}
	return b
}

// read checks a stored row and puts it in its one canonical form.
func (b *builder) read(stored int) (span, uint64, *Fault) {
	s := span{value: int32(stored * b.Columns), length: int32(b.Columns)}
	if b.offsets != nil {
		first := b.offsets[stored]
		s = span{value: first, index: first, length: b.offsets[stored+1] - first}
	}
	found := b.inspect(s)
	if !found.tidy || !(math.Abs(found.sum-1) <= sumRounding) {
		var fault *Fault
		if s, fault = b.tidy(s, found); fault != nil {
			return s, 0, fault
		}
		found = b.inspect(s)
	}
	s.run = -1
	if s.length >= shortestRun && b.indices[s.index+s.length-1]-b.indices[s.index] == s.length-1 {
		s.run = b.indices[s.index]
	}
	return s, found.hash, nil
}

func (b *builder) inspect(s span) survey {
	if b.offsets == nil && s.length >= shortestRun && int(s.index) < b.Columns {
		return b.surveyRun(s)
	}
	return b.survey(s)
}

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
	columns, values := b.indices[s.index:s.index+s.length], b.values[s.value:s.value+s.length]
	if len(values) <= shortestRun {
		insertionSort(columns, values)
	} else if !slices.IsSorted(columns) {
		b.sorting = b.sorting[:0]
		for k, p := range values {
			b.sorting = append(b.sorting, entry{columns[k], p})
		}
		slices.SortFunc(b.sorting, func(x, y entry) int { return cmp.Compare(x.column, y.column) })
		for k, e := range b.sorting {
			columns[k], values[k] = e.column, e.value
		}
	}
	kept := 0
	for k, p := range values {
		if kept > 0 && columns[kept-1] == columns[k] {
			values[kept-1] += p
		} else if p != 0 {
			columns[kept], values[kept] = columns[k], p
			kept++
		}
	}
	s.length = int32(kept)
	return s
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

// intern returns the number of the distinct row equal to s, adding s if it is new.
func (b *builder) intern(s span, hash uint64) int32 {
	b.seen++
	tag, mask := hash>>32, uint64(len(b.slots)-1)
	at := tag & mask
	for ; b.slots[at] != 0; at = (at + 1) & mask {
		r := int32(b.slots[at]) - 1
		if b.slots[at]>>32 == tag && b.equal(b.spans[r], s) {
			if b.offsets == nil && int(s.index) >= b.Columns {
				b.indices = b.indices[:s.index]
			}
			return r
		}
	}
	b.spans = append(b.spans, s)
	b.entries += int(s.length)
	b.slots[at] = tag<<32 | uint64(len(b.spans))
	if 2*len(b.spans) >= len(b.slots) {
		b.growSlots()
	}
	return int32(len(b.spans) - 1)
}

func (b *builder) growSlots() {
	old := b.slots
	// New rows are expected to keep coming at the rate so far, which mostly makes this the only growth.
	expected := len(b.spans) * b.stored / b.seen
	b.slots = make([]uint64, max(2*len(old), 2<<bits.Len(uint(min(expected, 64*len(old))))))
	b.spans = slices.Grow(b.spans, min(expected, len(b.slots)/2)-len(b.spans))
	mask := uint64(len(b.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := slot >> 32 & mask
			for b.slots[at] != 0 {
				at = (at + 1) & mask
			}
			b.slots[at] = slot
		}
	}
}
