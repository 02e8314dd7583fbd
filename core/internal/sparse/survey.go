package sparse

import (
	"math"
	"math/bits"
	"unsafe"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/progress"
)

// survey is what one pass over a row finds.
type survey struct {
	sum  float64
	hash uint64
	// negative says that some entry has its sign bit set.
	negative bool
	// tidy says that every entry is positive, and the columns increase within range.
	tidy bool
}

const hashMultiplier = 0x9e3779b97f4a7c15

// survey reads each row of a batch. The hash is set only while equal rows are sought.
func (b *builder) survey(batch []readRow) {
	switch {
	case b.slots == nil:
		surveyRows[[0]byte](&b.Matrix, batch)
	case b.offsets != nil:
		surveyRows[[1]byte](&b.Matrix, batch)
	default:
		for k := range batch {
			if row := &batch[k]; row.length >= shortestRun && int(row.index) < b.Columns {
				row.survey = b.surveyRun(row.span)
			} else {
				surveyRows[[1]byte](&b.Matrix, batch[k:k+1])
			}
		}
	}
}

// Tidy says whether the rows are sparse, with positive entries in increasing columns. Their layout must have been checked.
func (r *Rows) Tidy(progress *progress.Progress) bool {
	b, batch := builder{Matrix: Matrix{Columns: r.Columns, values: r.Values, indices: r.Indices}, offsets: r.Offsets}, make([]readRow, 64)
	for first := 0; r.Offsets != nil && first < r.Stored(); first += len(batch) {
		batch = batch[:min(len(batch), r.Stored()-first)]
		for k := range batch {
			b.locate(&batch[k].span, first+k)
		}
		b.survey(batch)
		for k := range batch {
			if !batch[k].tidy {
				return false
			}
		}
		progress.Spend(2 * int(r.Offsets[first+len(batch)]-r.Offsets[first]))
	}
	return r.Offsets != nil
}

// surveyRows does not branch on the entries: a fault sets the top bit of a word that gathers them all.
func surveyRows[Hashed any](m *Matrix, batch []readRow) {
	values, indices, hashed := Offset(m.values, 0), Offset(m.indices, 0), Constant[Hashed]() == 1
	for k := range batch {
		row := &batch[k]
		p, c := row.start(values, indices)
		var sum, other float64
		var hash, signs, zeros uint64
		previous, disorder := int64(-1), int64(0)
		n := int(row.length)
		for ; n >= 4; n -= 4 {
			w0, w1, w2, w3 := Word(p, 0), Word(p, 1), Word(p, 2), Word(p, 3)
			c0, c1, c2, c3 := Index(c, 0), Index(c, 1), Index(c, 2), Index(c, 3)
			sum += Number(p, 0) + Number(p, 1)
			other += Number(p, 2) + Number(p, 3)
			signs |= w0 | w1 | w2 | w3
			zeros |= (w0 - 1) | (w1 - 1) | (w2 - 1) | (w3 - 1)
			disorder |= (c0 - previous - 1) | (c1 - c0 - 1) | (c2 - c1 - 1) | (c3 - c2 - 1)
			if hashed {
				mixed := w0 + bits.RotateLeft64(w1, 13) + bits.RotateLeft64(w2, 27) + bits.RotateLeft64(w3, 41)
				hash = bits.RotateLeft64(hash^mixed, 29)*hashMultiplier + uint64(c0+c1<<16+c2<<32+c3<<48)
			}
			previous, p, c = c3, unsafe.Add(p, 32), unsafe.Add(c, 16)
		}
		for ; n > 0; n-- {
			w, column := Word(p, 0), Index(c, 0)
			sum += Number(p, 0)
			signs |= w
			zeros |= w - 1
			disorder |= column - previous - 1
			if hashed {
				hash = bits.RotateLeft64(hash^w, 29)*hashMultiplier + uint64(column)
			}
			previous, p, c = column, unsafe.Add(p, 8), unsafe.Add(c, 4)
		}
		disorder |= int64(m.Columns) - previous - 1
		row.sum, row.hash = sum+other, (hash^hash>>32)*hashMultiplier
		row.negative, row.tidy = int64(signs) < 0, int64(signs|zeros)|disorder >= 0
	}
}

// surveyRun surveys a long row whose columns are known to be in order.
// Its hash is Fletcher's running sums, to the third order.
func (m *Matrix) surveyRun(s span) survey {
	p, one := Offset(m.values, int(s.value)), Splat(math.SmallestNonzeroFloat64)
	sum, signs, zeros, h1, h2, h3 := Splat(0), Splat(0), Splat(0), Splat(0), Splat(0), Splat(0)
	whole := s.length &^ 7
	for n := whole; n > 0; n -= 8 {
		a, b, c, d := Load(p, 0), Load(p, 2), Load(p, 4), Load(p, 6)
		sum = sum.Add(a.Add(b).Add(c.Add(d)))
		signs = OrBits(signs, OrBits(OrBits(a, b), OrBits(c, d)))
		zeros = OrBits(zeros, OrBits(OrBits(SubtractBits(a, one), SubtractBits(b, one)), OrBits(SubtractBits(c, one), SubtractBits(d, one))))
		h1, h2, h3 = fletcher(h1, h2, h3, a)
		h1, h2, h3 = fletcher(h1, h2, h3, b)
		h1, h2, h3 = fletcher(h1, h2, h3, c)
		h1, h2, h3 = fletcher(h1, h2, h3, d)
		p = unsafe.Add(p, 64)
	}
	var words [10]uint64
	for k, x := range [...]Lanes{signs, zeros, h1, h2, h3} {
		Store(unsafe.Pointer(&words), int64(2*k), x)
	}
	tail := [1]readRow{{span: span{value: s.value + whole, index: s.index + whole, length: s.length - whole}}}
	surveyRows[[1]byte](m, tail[:])
	found := tail[0].survey
	found.sum += Low(sum) + High(sum)
	found.negative = found.negative || int64(words[0]|words[1]) < 0
	found.tidy = found.tidy && int64(words[0]|words[1]|words[2]|words[3]) >= 0
	found.hash += uint64(s.index)
	for _, w := range words[4:] {
		found.hash = (bits.RotateLeft64(found.hash, 29) ^ w ^ w>>32) * hashMultiplier
	}
	return found
}

func fletcher(h1, h2, h3, x Lanes) (Lanes, Lanes, Lanes) {
	return AddBits(h1, x), AddBits(h2, h1), AddBits(h3, h2)
}

// equal compares two rows bit for bit, four entries at a time. The last four step back to end with the row.
func (m *Matrix) equal(x, y *span) bool {
	if x.length != y.length {
		return false
	}
	values, indices, n := Offset(m.values, 0), Offset(m.indices, 0), int64(x.length)
	p, c := x.start(values, indices)
	q, d := y.start(values, indices)
	var differ uint64
	for k := int64(0); n < 4 && k < n; k++ {
		differ |= (Word(p, k) ^ Word(q, k)) | uint64(Index(c, k)^Index(d, k))
	}
	for k := int64(0); n >= 4 && k < n && differ == 0; k += 4 {
		at := Within(k, n-4)
		p, q, c, d := unsafe.Add(p, 8*at), unsafe.Add(q, 8*at), unsafe.Add(c, 4*at), unsafe.Add(d, 4*at)
		differ = (Word(p, 0) ^ Word(q, 0)) | (Word(p, 1) ^ Word(q, 1)) | (Word(p, 2) ^ Word(q, 2)) | (Word(p, 3) ^ Word(q, 3)) |
			(Word(c, 0) ^ Word(d, 0)) | (Word(c, 1) ^ Word(d, 1))
	}
	return differ == 0
}

// appendNonzero appends the places of the positive entries, passing over zeros eight at a time.
func appendNonzero(places []int32, values []float64) []int32 {
	for j := 0; j < len(values); j += 8 {
		p := Offset(values, j)
		if j+8 <= len(values) && Word(p, 0)|Word(p, 1)|Word(p, 2)|Word(p, 3)|Word(p, 4)|Word(p, 5)|Word(p, 6)|Word(p, 7) == 0 {
			continue
		}
		for k, value := range values[j:min(j+8, len(values))] {
			if value > 0 {
				places = append(places, int32(j+k))
			}
		}
	}
	return places
}
