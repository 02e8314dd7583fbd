package kernel

import (
	"math"
	"math/bits"
	"unsafe"
)

// A table has a row for each state, with an entry for each action. Its loops go
// along a row in chunks of 1, 2, 4 or 8, and the last chunk steps back to end
// with the row: reading an entry twice changes neither a minimum nor a copy.

// RowMeans is the result of a product: one mean for each distinct row.
type RowMeans struct {
	matrix *Matrix
	first  unsafe.Pointer
	stride int64
}

// Gather views the result of Means.
func (m *Matrix) Gather(means []float64) RowMeans {
	need(len(means) == len(m.spans))
	return RowMeans{m, offset(means, 0), 8}
}

// GatherLane views one of the four vectors in the result of QuadMeans.
func (m *Matrix) GatherLane(means []Quad, lane int) RowMeans {
	need(len(means) == len(m.spans))
	return RowMeans{m, unsafe.Pointer(&means[0][lane]), 32}
}

// At returns the mean under row i of the matrix.
func (g RowMeans) At(i int) float64 {
	return *(*float64)(unsafe.Add(g.first, int64(g.matrix.RowOf[i])*g.stride))
}

// rowsFrom locates count entries of RowOf.
func (g RowMeans) rowsFrom(first, count int) unsafe.Pointer {
	return offset(g.matrix.RowOf[first:first+count], 0)
}

// gathered is the means for entries k and k+1 of rowOf.
func gathered(means, rowOf unsafe.Pointer, stride, k int64) lanes {
	return join(*(*float64)(unsafe.Add(means, index(rowOf, k)*stride)), *(*float64)(unsafe.Add(means, index(rowOf, k+1)*stride)))
}

// AddTo sets dst[k] to table[k] plus the mean under row first+k.
func (g RowMeans) AddTo(dst, table []float64, first int) {
	need(len(dst) == len(table))
	out, t, r, means, stride := offset(dst, 0), offset(table, 0), g.rowsFrom(first, len(dst)), g.first, g.stride
	whole := len(dst) &^ 7
	for n := whole; n > 0; n -= 8 {
		store(out, 0, load(t, 0).Add(gathered(means, r, stride, 0)))
		store(out, 2, load(t, 2).Add(gathered(means, r, stride, 2)))
		store(out, 4, load(t, 4).Add(gathered(means, r, stride, 4)))
		store(out, 6, load(t, 6).Add(gathered(means, r, stride, 6)))
		out, t, r = unsafe.Add(out, 64), unsafe.Add(t, 64), unsafe.Add(r, 32)
	}
	for k := whole; k < len(dst); k++ {
		dst[k] = table[k] + g.At(first+k)
	}
}

// AddChosen sets dst[s] to the entry of table that chosen picks in row s, plus the mean under that pair's row.
func (g RowMeans) AddChosen(dst, table []float64, chosen []int32) {
	width, rowOf := len(table)/len(dst), g.matrix.RowOf
	need(len(chosen) == len(dst) && len(table) == len(rowOf))
	for s, a := range chosen {
		pair := s*width + int(a)
		dst[s] = table[pair] + *(*float64)(unsafe.Add(g.first, index(offset(rowOf, 0), int64(pair))*g.stride))
	}
}

// Choose sets dst[s] to the mean under row s·width + chosen[s].
func (g RowMeans) Choose(dst []float64, chosen []int32) {
	width := len(g.matrix.RowOf) / len(dst)
	for s, a := range chosen {
		dst[s] = g.At(s*width + int(a))
	}
}

// Copy sets dst[i] to the mean under row i.
func (g RowMeans) Copy(dst []float64) {
	clear(dst)
	g.AddTo(dst, dst, 0)
}

// RowMin sets dst[s] to the least entry in row s of table. NaN marks an entry to pass over.
func RowMin(dst, table []float64) { rowExtremes[[0]byte](dst, table) }

// RowMax sets dst[s] to the greatest entry in row s of table. NaN marks an entry to pass over.
func RowMax(dst, table []float64) { rowExtremes[[1]byte](dst, table) }

func rowExtremes[Greatest any](dst, table []float64) {
	width := int64(len(table) / len(dst))
	switch {
	case width >= 8:
		chunkExtremes[[8]byte, Greatest](dst, offset(table, 0), width)
	case width >= 4:
		chunkExtremes[[4]byte, Greatest](dst, offset(table, 0), width)
	case width >= 2:
		chunkExtremes[[2]byte, Greatest](dst, offset(table, 0), width)
	default:
		need(width == 1)
		chunkExtremes[[1]byte, Greatest](dst, offset(table, 0), width)
	}
}

func chunkExtremes[Chunk, Greatest any](dst []float64, row unsafe.Pointer, width int64) {
	n, none := constant[Chunk](), splat(math.Inf(1-2*int(constant[Greatest]())))
	for s := range dst {
		best, other := none, none
		for k := int64(0); ; k = min(k+n, width-n) {
			chunk := unsafe.Add(row, k*8)
			if n == 1 {
				best = extreme[Greatest](splat(number(chunk, 0)), best)
			} else {
				best = extreme[Greatest](load(chunk, 0), best)
			}
			if n >= 4 {
				other = extreme[Greatest](load(chunk, 2), other)
			}
			if n == 8 {
				best = extreme[Greatest](extreme[Greatest](load(chunk, 4), extreme[Greatest](load(chunk, 6), none)), best)
			}
			if k == width-n {
				break
			}
		}
		best = extreme[Greatest](other, best)
		dst[s] = low(extreme[Greatest](splat(high(best)), best))
		row = unsafe.Add(row, width*8)
	}
}

func extreme[Greatest any](x, y lanes) lanes {
	if constant[Greatest]() == 1 {
		return greater(x, y)
	}
	return lesser(x, y)
}

// FirstAtMost sets dst[s] to the first entry in row s of table that is at most
// limit[s], or to the width if there is none.
func FirstAtMost(dst []int32, table, limit []float64) {
	need(len(dst) == len(limit))
	width := int64(len(table) / len(dst))
	row := offset(table, 0)
	last := width - 1
	for s := range dst {
		bar, found, k := limit[s], uint64(0), int64(0)
		for ; found == 0 && k+8 <= width; k += 8 {
			at := unsafe.Add(row, k*8)
			found = twoAtMost(at, 0, 1, bar) | twoAtMost(at, 2, 3, bar)<<2 | twoAtMost(at, 4, 5, bar)<<4 | twoAtMost(at, 6, 7, bar)<<6
		}
		for k -= 4 * int64(flag(found != 0)); found == 0 && k < width; k += 4 {
			found = twoAtMost(row, k, within(k+1, last), bar) | twoAtMost(row, within(k+2, last), within(k+3, last), bar)<<2
		}
		dst[s] = int32(within(k-4+int64(bits.TrailingZeros64(found)), width))
		row = unsafe.Add(row, width*8)
	}
}

func twoAtMost(p unsafe.Pointer, j, k int64, bar float64) uint64 {
	return flag(number(p, j) <= bar) | flag(number(p, k) <= bar)<<1
}

// FirstBelow returns the first place in v whose entry is below bar, or the length of v.
func FirstBelow(v []float64, bar float64) int {
	p, k := offset(v, 0), int64(0)
	for ; k+4 <= int64(len(v)); k += 4 {
		if flag(number(p, k) < bar)|flag(number(p, k+1) < bar)|flag(number(p, k+2) < bar)|flag(number(p, k+3) < bar) != 0 {
			break
		}
	}
	for k < int64(len(v)) && !(v[k] < bar) {
		k++
	}
	return int(k)
}

func flag(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}
