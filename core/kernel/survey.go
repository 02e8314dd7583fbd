package kernel

import (
	"math"
	"math/bits"
	"unsafe"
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

// surveyRows does not branch on the entries: a fault sets the top bit of a word that gathers them all.
func surveyRows[Hashed any](m *Matrix, batch []readRow) {
	values, indices, hashed := offset(m.values, 0), offset(m.indices, 0), constant[Hashed]() == 1
	for k := range batch {
		row := &batch[k]
		p, c := row.start(values, indices)
		var sum, other float64
		var hash, signs, zeros uint64
		previous, disorder := int64(-1), int64(0)
		n := int(row.length)
		for ; n >= 4; n -= 4 {
			w0, w1, w2, w3 := word(p, 0), word(p, 1), word(p, 2), word(p, 3)
			c0, c1, c2, c3 := index(c, 0), index(c, 1), index(c, 2), index(c, 3)
			sum += number(p, 0) + number(p, 1)
			other += number(p, 2) + number(p, 3)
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
			w, column := word(p, 0), index(c, 0)
			sum += number(p, 0)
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
	p, one := offset(m.values, int(s.value)), splat(math.SmallestNonzeroFloat64)
	sum, signs, zeros, h1, h2, h3 := splat(0), splat(0), splat(0), splat(0), splat(0), splat(0)
	whole := s.length &^ 7
	for n := whole; n > 0; n -= 8 {
		a, b, c, d := load(p, 0), load(p, 2), load(p, 4), load(p, 6)
		sum = sum.Add(a.Add(b).Add(c.Add(d)))
		signs = orBits(signs, orBits(orBits(a, b), orBits(c, d)))
		zeros = orBits(zeros, orBits(orBits(subtractBits(a, one), subtractBits(b, one)), orBits(subtractBits(c, one), subtractBits(d, one))))
		h1, h2, h3 = fletcher(h1, h2, h3, a)
		h1, h2, h3 = fletcher(h1, h2, h3, b)
		h1, h2, h3 = fletcher(h1, h2, h3, c)
		h1, h2, h3 = fletcher(h1, h2, h3, d)
		p = unsafe.Add(p, 64)
	}
	var words [10]uint64
	for k, x := range [...]lanes{signs, zeros, h1, h2, h3} {
		store(unsafe.Pointer(&words), int64(2*k), x)
	}
	tail := [1]readRow{{span: span{value: s.value + whole, index: s.index + whole, length: s.length - whole}}}
	surveyRows[[1]byte](m, tail[:])
	found := tail[0].survey
	found.sum += low(sum) + high(sum)
	found.negative = found.negative || int64(words[0]|words[1]) < 0
	found.tidy = found.tidy && int64(words[0]|words[1]|words[2]|words[3]) >= 0
	found.hash += uint64(s.index)
	for _, w := range words[4:] {
		found.hash = (bits.RotateLeft64(found.hash, 29) ^ w ^ w>>32) * hashMultiplier
	}
	return found
}

func fletcher(h1, h2, h3, x lanes) (lanes, lanes, lanes) {
	return addBits(h1, x), addBits(h2, h1), addBits(h3, h2)
}

func (m *Matrix) equal(x, y *span) bool {
	if x.length != y.length {
		return false
	}
	p, q := offset(m.values, int(x.value)), offset(m.values, int(y.value))
	c, d := offset(m.indices, int(x.index)), offset(m.indices, int(y.index))
	var differ uint64
	k, n := int64(0), int64(x.length)
	for ; k+4 <= n; k += 4 {
		differ |= (word(p, k) ^ word(q, k)) | (word(p, k+1) ^ word(q, k+1)) | (word(p, k+2) ^ word(q, k+2)) | (word(p, k+3) ^ word(q, k+3))
		differ |= uint64((index(c, k) ^ index(d, k)) | (index(c, k+1) ^ index(d, k+1)) | (index(c, k+2) ^ index(d, k+2)) | (index(c, k+3) ^ index(d, k+3)))
	}
	for ; k < n; k++ {
		differ |= (word(p, k) ^ word(q, k)) | uint64(index(c, k)^index(d, k))
	}
	return differ == 0
}

// appendNonzero appends the places of the positive entries, passing over zeros eight at a time.
func appendNonzero(places []int32, values []float64) []int32 {
	for j := 0; j < len(values); j += 8 {
		p := offset(values, j)
		if j+8 <= len(values) && word(p, 0)|word(p, 1)|word(p, 2)|word(p, 3)|word(p, 4)|word(p, 5)|word(p, 6)|word(p, 7) == 0 {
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
