package kernel

import (
	"math"
	"math/bits"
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
	var firstUse []int32 // The first row, counted from 1, that uses each stored row, where rows share them.
	if rows.RowOf != nil {
		firstUse = make([]int32, rows.Stored())
	}
	// Reading a batch first lets the look-ups in the hash table, which miss the cache, overlap.
	batch := make([]readRow, 0, min(len(rowOf), max(1, min(64, 16_384*len(rowOf)/max(1, len(rows.Values))))))
	for i := 0; i < len(rowOf); batch = batch[:0] {
		work := 0
		for ; i < len(rowOf) && len(batch) < cap(batch); i++ {
			stored := rows.StoredRow(i)
			if (options.Skip != nil && options.Skip[i]) || (firstUse != nil && firstUse[stored] != 0) {
				continue
			}
			if firstUse != nil {
				firstUse[stored] = int32(i) + 1
			}
			batch = batch[:len(batch)+1]
			row := &batch[len(batch)-1]
			if fault := b.read(row, stored); fault != nil {
				fault.Row = i
				return nil, fault
			}
			row.number, work = i, work+int(row.length)+8
		}
		b.intern(batch, rowOf)
		pace.Spend(4 * work)
	}
	for i, stored := range rows.RowOf {
		if options.Skip == nil || !options.Skip[i] {
			rowOf[i] = rowOf[firstUse[stored]-1]
		}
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
	slots []uint64
	// touched keeps the loads that warm the cache from being optimised away.
	touched uint64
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

// readRow is a row in its one canonical form.
type readRow struct {
	span
	survey
	number int
}

// read checks a stored row and puts it in that form.
func (b *builder) read(row *readRow, stored int) (fault *Fault) {
	if b.offsets != nil {
		first := b.offsets[stored]
		row.span = span{value: first, index: first, length: b.offsets[stored+1] - first}
	} else {
		row.span = span{value: int32(stored * b.Columns), length: int32(b.Columns)}
	}
	for tidied := false; ; tidied = true {
		if b.offsets == nil && row.length >= shortestRun && int(row.index) < b.Columns {
			row.survey = b.surveyRun(row.span)
		} else {
			b.surveyRow(&row.survey, &row.span)
		}
		if tidied || (row.tidy && math.Abs(row.sum-1) <= sumRounding) {
			break
		}
		if row.span, fault = b.tidy(row.span, row.survey); fault != nil {
			return fault
		}
	}
	row.run = -1
	if row.length >= shortestRun && b.indices[row.index+row.length-1]-b.indices[row.index] == row.length-1 {
		row.run = b.indices[row.index]
	}
	return nil
}
