package sparse

import (
	"math"

	"mdpbounds/core/internal/progress"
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
	// Absorbing lists columns j whose rows, j·n to (j+1)·n for n rows a column, lead to j. Skip must mark them.
	Absorbing []int32
	// Reorder lets whole rows be moved, so nothing else may share their slices.
	Reorder bool
}

// New checks rows and stores each distinct one once. It takes over the slices
// of rows and rewrites them in place, so a large model is never held twice.
func New(rows Rows, options Options, progress *progress.Progress) (*Matrix, *Fault) {
	if fault := rows.CheckLayout(); fault != nil {
		return nil, fault
	}
	b := newBuilder(rows, options.Normalize)
	if b.sharesRows(rows, options.Skip) {
		b.startInterning(b.stored)
	} else {
		b.spans = make([]span, 0, min(b.stored, rows.Count()))
	}
	rowOf := make([]int32, rows.Count())
	var firstUse []int32 // The first row, counted from 1, that uses each stored row, where rows share them.
	if rows.RowOf != nil {
		firstUse = make([]int32, b.stored)
	}
	// Reading a batch first lets the look-ups in the hash table, which miss the cache, overlap.
	batch := make([]readRow, min(len(rowOf), max(1, min(64, 16_384*len(rowOf)/max(1, len(rows.Values))))))
	for i := 0; i < len(rowOf); {
		count, work, size := 0, 0, len(batch)
		if b.slots != nil && firstUse == nil && i > 0 {
			// A guess that has served for long will serve again after a few rows.
			guessed := b.internByGuess(rowOf, i, options.Skip, progress)
			if i += guessed; guessed >= size {
				size = min(size, 4)
			}
		}
		for ; i < len(rowOf) && count < size; i++ {
			stored := rows.StoredRow(i)
			if (options.Skip != nil && options.Skip[i]) || (firstUse != nil && firstUse[stored] != 0) {
				continue
			}
			if firstUse != nil {
				firstUse[stored] = int32(i) + 1
			}
			row := &batch[count]
			b.locate(&row.span, stored)
			row.number, count, work = i, count+1, work+int(row.length)+8
		}
		if fault := b.read(batch[:count]); fault != nil {
			return nil, fault
		}
		if b.slots != nil {
			b.intern(batch[:count], rowOf)
		} else {
			b.keep(batch[:count], rowOf)
		}
		progress.Spend(4 * work)
	}
	for i, stored := range rows.RowOf {
		if options.Skip == nil || !options.Skip[i] {
			rowOf[i] = rowOf[firstUse[stored]-1]
		}
	}
	b.RowOf = rowOf
	b.absorb(options.Absorbing)
	b.sortByClass()
	// The sum that was tested rounded once for each term, and was within nine more of 1.
	b.entryRoundings, b.sumRoundings = b.merged+b.divided, b.Longest()+2*b.merged+9
	if !b.pack(progress) && options.Reorder && rows.Offsets != nil && rows.RowOf == nil {
		b.regroup(progress)
	}
	matrix := b.Matrix
	return &matrix, nil
}

type builder struct {
	Matrix
	offsets   []int32
	normalize bool
	// seen counts the stored rows read so far.
	stored, seen int
	// slots is an open hash table: a hash's top half, then the distinct row plus 1. It is nil where equal rows are not sought.
	slots []uint64
	// after holds, for each distinct row, the one that came next when it was last met. last is the latest met.
	after []int32
	last  int32
	// touched keeps the loads that warm the cache from being optimised away.
	touched uint64
	// merged is the most entries that a row lost by merging, and divided is 1 once a row has been rescaled.
	merged, divided int
}

func newBuilder(rows Rows, normalize bool) *builder {
	b := &builder{offsets: rows.Offsets, normalize: normalize, stored: rows.Stored()}
	b.Matrix = Matrix{Columns: rows.Columns, values: rows.Values, indices: rows.Indices}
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

func (b *builder) locate(s *span, stored int) {
	if b.offsets != nil {
		first := b.offsets[stored]
		s.value, s.index, s.length, s.run = first, first, b.offsets[stored+1]-first, -1
	} else {
		s.value, s.index, s.length, s.run = int32(stored*b.Columns), 0, int32(b.Columns), -1
	}
}

// read checks a batch of stored rows and puts each in that form.
func (b *builder) read(batch []readRow) (fault *Fault) {
	b.survey(batch)
	for k := range batch {
		row := &batch[k]
		if !row.tidy || !(math.Abs(row.sum-1) <= sumRounding) {
			if row.span, fault = b.tidy(row.span, row.survey); fault != nil {
				fault.Row = row.number
				return fault
			}
			if row.run = -1; b.slots != nil {
				b.survey(batch[k : k+1])
			}
		}
		if row.length > longestShort && b.indices[row.index+row.length-1]-b.indices[row.index] == row.length-1 {
			row.run = b.indices[row.index]
		}
	}
	return nil
}

// keep makes each row of a batch a distinct row.
func (b *builder) keep(batch []readRow, rowOf []int32) {
	first, entries := len(b.spans), 0
	b.spans = b.spans[:first+len(batch)]
	kept := b.spans[first:][:len(batch)]
	for k := range batch {
		row := &batch[k]
		kept[k], rowOf[row.number], entries = row.span, int32(first+k), entries+int(row.length)
	}
	b.entries += entries
}

// absorb gives each listed column a row that leads to it.
func (b *builder) absorb(columns []int32) {
	b.values, b.indices = withRoom(b.values, len(columns)), withRoom(b.indices, len(columns))
	for _, j := range columns {
		width := len(b.RowOf) / b.Columns
		for i := range width {
			b.RowOf[int(j)*width+i] = int32(len(b.spans))
		}
		b.spans = append(b.spans, span{value: int32(len(b.values)), index: int32(len(b.indices)), length: 1, run: -1})
		b.values, b.indices, b.entries = append(b.values, 1), append(b.indices, j), b.entries+1
	}
}
