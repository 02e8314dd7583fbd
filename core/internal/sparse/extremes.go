package sparse

import (
	"math"
	"unsafe"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/vec"
)

// RowExtremes is AddTo and then vec.RowMin, or vec.RowMax if greatest is set. Wide rows
// are not written in between, which takes half the time. space is as long as table.
func (g Product) RowExtremes(dst, table, space []float64, first int, greatest bool) {
	fused, extremes := wideExtremes[[0]byte], vec.RowMin
	if greatest {
		fused, extremes = wideExtremes[[1]byte], vec.RowMax
	}
	if len(table) >= 8*len(dst) {
		fused(g, dst, table, first)
		return
	}
	g.AddTo(space, table, first)
	extremes(dst, space)
}

// wideExtremes goes along a row in eights, the last of which steps back to end with the row.
func wideExtremes[Greatest any](g Product, dst, table []float64, first int) {
	width, none := int64(len(table)/len(dst)), Splat(math.Inf(1-2*int(Constant[Greatest]())))
	row, rowOf, means := Offset(table, 0), g.rowsFrom(first, len(table)), Offset(g.means, 0)
	for s := range dst {
		best, other := none, none
		for k := int64(0); ; k = Within(k+8, width-8) {
			t, r := unsafe.Add(row, 8*k), unsafe.Add(rowOf, 4*k)
			a, b := Load(t, 0).Add(twoValues(means, r, 0, 1)), Load(t, 2).Add(twoValues(means, r, 2, 3))
			c, d := Load(t, 4).Add(twoValues(means, r, 4, 5)), Load(t, 6).Add(twoValues(means, r, 6, 7))
			if Constant[Greatest]() == 1 {
				best, other = Greater(c, Greater(a, best)), Greater(d, Greater(b, other))
			} else {
				best, other = Lesser(c, Lesser(a, best)), Lesser(d, Lesser(b, other))
			}
			if k == width-8 {
				break
			}
		}
		if Constant[Greatest]() == 1 {
			best = Greater(other, best)
			dst[s] = Low(Greater(Splat(High(best)), best))
		} else {
			best = Lesser(other, best)
			dst[s] = Low(Lesser(Splat(High(best)), best))
		}
		row, rowOf = unsafe.Add(row, 8*width), unsafe.Add(rowOf, 4*width)
	}
}
