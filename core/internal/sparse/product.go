package sparse

import (
	"unsafe"

	. "mdpbounds/core/internal/lanes"
)

// Product is the result of a product: one mean for each distinct row.
type Product struct {
	matrix *Matrix
	means  []float64
}

// Gather views the result of MulVec.
func (m *Matrix) Gather(means []float64) Product {
	Need(len(means) == len(m.spans))
	return Product{m, means}
}

// At returns the mean under row i of the matrix.
func (g Product) At(i int) float64 { return g.means[g.matrix.RowOf[i]] }

// rowsFrom locates count entries of RowOf.
func (g Product) rowsFrom(first, count int) unsafe.Pointer {
	return Offset(g.matrix.RowOf[first:first+count], 0)
}

// AddTo sets dst[k] to table[k] plus the mean under row first+k.
func (g Product) AddTo(dst, table []float64, first int) {
	Need(len(dst) == len(table))
	out, t, r, means := Offset(dst, 0), Offset(table, 0), g.rowsFrom(first, len(dst)), Offset(g.means, 0)
	whole := len(dst) &^ 7
	for n := whole; n > 0; n -= 8 {
		Store(out, 0, Load(t, 0).Add(twoValues(means, r, 0, 1)))
		Store(out, 2, Load(t, 2).Add(twoValues(means, r, 2, 3)))
		Store(out, 4, Load(t, 4).Add(twoValues(means, r, 4, 5)))
		Store(out, 6, Load(t, 6).Add(twoValues(means, r, 6, 7)))
		out, t, r = unsafe.Add(out, 64), unsafe.Add(t, 64), unsafe.Add(r, 32)
	}
	for k := whole; k < len(dst); k++ {
		dst[k] = table[k] + g.At(first+k)
	}
}

// AddChosen sets dst[s] to the entry of table that chosen picks in row s, plus the mean under that pair's row.
func (g Product) AddChosen(dst, table []float64, chosen []int32) {
	width, rowOf := len(table)/len(dst), g.matrix.RowOf
	Need(len(chosen) == len(dst) && len(table) == len(rowOf))
	for s, a := range chosen {
		pair := s*width + int(a)
		dst[s] = table[pair] + Number(Offset(g.means, 0), Index(Offset(rowOf, 0), int64(pair)))
	}
}

// Choose sets dst[s] to the mean under row s·width + chosen[s].
func (g Product) Choose(dst []float64, chosen []int32) {
	width := len(g.matrix.RowOf) / len(dst)
	for s, a := range chosen {
		dst[s] = g.At(s*width + int(a))
	}
}

// Copy sets dst[i] to the mean under row i.
func (g Product) Copy(dst []float64) {
	clear(dst)
	g.AddTo(dst, dst, 0)
}
