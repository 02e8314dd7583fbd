package vec

import (
	"math"
	"math/bits"
	"unsafe"

	. "mdpbounds/core/internal/lanes"
)

// A table has a row for each state, with an entry for each action. Its loops go
// along a row in chunks of 1, 2, 4 or 8, and the last chunk steps back to end
// with the row: reading an entry twice changes neither a minimum nor a copy.

// PairsPerBlock keeps a block of several tables in the cache, and is enough work to repay the calls that it takes.
// Only tests change it, to cut small models into many blocks.
var PairsPerBlock = 4096

// RowMin sets dst[s] to the least entry in row s of table. NaN marks an entry to pass over.
func RowMin(dst, table []float64) { rowExtremes[[0]byte](dst, table) }

// RowMax sets dst[s] to the greatest entry in row s of table. NaN marks an entry to pass over.
func RowMax(dst, table []float64) { rowExtremes[[1]byte](dst, table) }

func rowExtremes[Greatest any](dst, table []float64) {
	width := int64(len(table) / len(dst))
	switch {
	case width >= 8:
		chunkExtremes[[8]byte, Greatest](dst, Offset(table, 0), width)
	case width >= 4:
		chunkExtremes[[4]byte, Greatest](dst, Offset(table, 0), width)
	case width >= 2:
		chunkExtremes[[2]byte, Greatest](dst, Offset(table, 0), width)
	default:
		Need(width == 1)
		chunkExtremes[[1]byte, Greatest](dst, Offset(table, 0), width)
	}
}

func chunkExtremes[Chunk, Greatest any](dst []float64, row unsafe.Pointer, width int64) {
	n, none := Constant[Chunk](), Splat(math.Inf(1-2*int(Constant[Greatest]())))
	for s := range dst {
		best, other := none, none
		for k := int64(0); ; k = min(k+n, width-n) {
			chunk := unsafe.Add(row, k*8)
			if n == 1 {
				best = extreme[Greatest](Splat(Number(chunk, 0)), best)
			} else {
				best = extreme[Greatest](Load(chunk, 0), best)
			}
			if n >= 4 {
				other = extreme[Greatest](Load(chunk, 2), other)
			}
			if n == 8 {
				best = extreme[Greatest](extreme[Greatest](Load(chunk, 4), extreme[Greatest](Load(chunk, 6), none)), best)
			}
			if k == width-n {
				break
			}
		}
		best = extreme[Greatest](other, best)
		dst[s] = Low(extreme[Greatest](Splat(High(best)), best))
		row = unsafe.Add(row, width*8)
	}
}

func extreme[Greatest any](x, y Lanes) Lanes {
	if Constant[Greatest]() == 1 {
		return Greater(x, y)
	}
	return Lesser(x, y)
}

// FirstAtMost sets dst[s] to the first entry in row s of table that is at most
// limit[s], or to the width if there is none.
func FirstAtMost(dst []int32, table, limit []float64) {
	Need(len(dst) == len(limit))
	width := int64(len(table) / len(dst))
	row := Offset(table, 0)
	last := width - 1
	for s := range dst {
		bar, found, k := limit[s], uint64(0), int64(0)
		for ; found == 0 && k+8 <= width; k += 8 {
			at := unsafe.Add(row, k*8)
			found = twoAtMost(at, 0, 1, bar) | twoAtMost(at, 2, 3, bar)<<2 | twoAtMost(at, 4, 5, bar)<<4 | twoAtMost(at, 6, 7, bar)<<6
		}
		for k -= 4 * int64(Flag(found != 0)); found == 0 && k < width; k += 4 {
			found = twoAtMost(row, k, Within(k+1, last), bar) | twoAtMost(row, Within(k+2, last), Within(k+3, last), bar)<<2
		}
		dst[s] = int32(Within(k-4+int64(bits.TrailingZeros64(found)), width))
		row = unsafe.Add(row, width*8)
	}
}

func twoAtMost(p unsafe.Pointer, j, k int64, bar float64) uint64 {
	return Flag(Number(p, j) <= bar) | Flag(Number(p, k) <= bar)<<1
}
