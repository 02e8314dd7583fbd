// Package sparse holds stochastic matrices and their products. Every loop here trusts the checks made by New.
package sparse

import (
	"unsafe"

	"mdpbounds/core/internal/roundoff"
)

// Matrix is a stochastic matrix whose equal rows are stored once, unless they are too rare to repay the search.
//
// Products work on the distinct rows: row i of the matrix is distinct row
// RowOf[i]. A row that New was told to skip maps to distinct row 0, so that a
// gather through RowOf needs no branch. Callers must not change RowOf.
type Matrix struct {
	Columns int
	RowOf   []int32

	spans   []span
	values  []float64
	indices []int32
	entries int
	longest int32
	groups  []group
	// Each stored number has been through at most entryRoundings roundings, apart from a factor
	// that its row has in common. A row's exact sum is within sumRoundings roundings of 1.
	entryRoundings, sumRoundings int
}

// span locates a distinct row in values and indices.
type span struct {
	value, index, length int32
	// run is the first column of a long row without holes, and otherwise -1.
	run int32
}

// shortestRun is the length from which a dense row is kept as a run, zeros and all.
const shortestRun = 24

// Distinct returns the number of distinct rows.
func (m *Matrix) Distinct() int { return len(m.spans) }

// Entries returns the number of probabilities stored in the distinct rows.
func (m *Matrix) Entries() int { return m.entries }

// Longest returns the length of the longest row.
func (m *Matrix) Longest() int { return int(m.longest) }

// EntryError bounds the relative error of each probability, once its row is rescaled exactly, against
// the numbers given and rescaled exactly. It is 0 unless some row had to be divided or merged.
func (m *Matrix) EntryError() float64 { return roundoff.Gamma(2 * m.entryRoundings) }

// Rounding returns η for the products here. With P the rows given, each rescaled exactly to sum to 1,
// and v the rounded product of a discount and a vector, barring underflow,
//
//	|computed − P v|  ≤  η · P|v|
//
// It counts the entries' error, the sum's, one rounding for v, and one for each term in any order.
func (m *Matrix) Rounding() float64 {
	return roundoff.Gamma(2*m.entryRoundings + m.sumRoundings + 1 + m.Longest())
}

// Row returns row i of the matrix, as DistinctRow does.
func (m *Matrix) Row(i int) (columns []int32, probabilities []float64) {
	return m.DistinctRow(int(m.RowOf[i]))
}

// DistinctRow returns views of distinct row r. The columns increase. A mostly
// full row may hold zeros, which code that follows the support must pass over.
func (m *Matrix) DistinctRow(r int) (columns []int32, probabilities []float64) {
	s := m.spans[r]
	return m.indices[s.index : s.index+s.length], m.values[s.value : s.value+s.length]
}

// WorthReusing says whether a product costs far more than a test of whether the last one will do.
func (m *Matrix) WorthReusing() bool { return m.entries >= 50_000 }

// WorthSpellingOut says whether a loop over rows, with entries in all, is little more
// work than a product, which takes each distinct row once.
func (m *Matrix) WorthSpellingOut(entries, rows int) bool { return entries <= 6*(m.entries+rows) }

// RowAt is Row for the hot loops: it checks no bounds. It is spelled out so that it inlines.
func RowAt(m *Matrix, i int64) (probabilities, columns unsafe.Pointer, length int64) {
	r := *(*int32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.RowOf)), 4*i))
	s := (*span)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.spans)), int64(r)*int64(unsafe.Sizeof(span{}))))
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.values)), 8*int64(s.value)), unsafe.Add(unsafe.Pointer(unsafe.SliceData(m.indices)), 4*int64(s.index)), int64(s.length)
}
