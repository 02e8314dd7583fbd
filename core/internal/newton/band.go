package newton

import (
	"math"

	"mdpbounds/core/internal/progress"
	"mdpbounds/core/internal/vec"
)

// Band is a positive definite matrix with a few diagonals, and then its Cholesky factor.
type Band struct {
	// upper holds each row from its diagonal on, in width places.
	upper    []float64
	width    int
	progress *progress.Progress
}

// NewBand returns a matrix of zeros, whose entries may lie less than width from the diagonal.
func NewBand(size, width int, progress *progress.Progress) *Band {
	return &Band{make([]float64, size*width), width, progress}
}

// Reset makes the matrix diagonal.
func (b *Band) Reset(diagonal []float64) {
	clear(b.upper)
	for i, x := range diagonal {
		b.upper[i*b.width] = x
	}
}

// AddSquare adds weight·x xᵀ, for the vector x that is values at increasing columns and 0 elsewhere.
func (b *Band) AddSquare(weight float64, columns []int32, values []float64) {
	for k, i := range columns {
		if row, factor := b.upper[int(i)*(b.width-1):], weight*values[k]; factor != 0 {
			for l, j := range columns[k:] {
				row[j] += factor * values[k+l]
			}
		}
	}
	b.progress.Spend(len(columns) * (len(columns) + 10))
}

// Row returns row i from its diagonal to the end of the band, or of the matrix.
func (b *Band) Row(i int) []float64 {
	return b.upper[i*b.width:][:min(b.width, len(b.upper)/b.width-i)]
}

// Factor replaces the matrix with its factor. It says false if rounding has left the matrix indefinite.
func (b *Band) Factor() bool {
	// A diagonal raised by this share outweighs the rounding of all but the worst matrices.
	const shift = 1e-13
	size := len(b.upper) / b.width
	for i := range size {
		b.upper[i*b.width] *= 1 + shift
	}
	for i := range size {
		row := b.Row(i)
		if !(row[0] > 0) {
			return false
		}
		vec.Scale(row, 1/math.Sqrt(row[0]), row)
		for k := 1; k < len(row); k++ {
			if row[k] != 0 {
				vec.AddScaled(b.upper[(i+k)*b.width:][:len(row)-k], -row[k], row[k:])
			}
		}
		b.progress.Spend(len(row) * (len(row) + 20) / 2)
	}
	return true
}

// Solve sets dst to the inverse of the factored matrix times x.
func (b *Band) Solve(dst, x []float64) {
	copy(dst, x)
	for i := range dst {
		row := b.Row(i)
		dst[i] /= row[0]
		vec.AddScaled(dst[i+1:][:len(row)-1], -dst[i], row[1:])
	}
	for i := len(dst) - 1; i >= 0; i-- {
		row := b.Row(i)
		dst[i] = (dst[i] - vec.Dot(dst[i+1:][:len(row)-1], row[1:])) / row[0]
	}
	b.progress.Spend(3 * len(b.upper))
}
