package sparse

import (
	"unsafe"

	. "mdpbounds/core/internal/lanes"
	"mdpbounds/core/internal/progress"
)

// Quad is one entry of four vectors that go through a matrix together.
type Quad [4]float64

// MulQuad is MulVec for four vectors in one pass over the matrix. dst holds their products one after another.
func (m *Matrix) MulQuad(dst []float64, v []Quad, progress *progress.Progress) {
	Need(len(dst) == 4*len(m.spans) && len(v) == m.Columns)
	values, indices, x := Offset(m.values, 0), Offset(m.indices, 0), Offset(v, 0)
	if m.entries >= 4*len(v) && allZero(unsafe.Slice((*float64)(x), 4*len(v))) {
		clear(dst)
		return
	}
	m.everyRow(progress, func(class, first int, rows []int32) {
		if class <= longestShort && class > 0 {
			shortQuadMeansByLength[class-1](Offset(dst, first), Offset(m.spans, first), values, indices, x, int64(len(m.spans)), int64(len(rows)))
		} else {
			m.longQuadMeans(dst, v, first+int(rows[0]), first+int(rows[0])+len(rows))
		}
	})
}

var shortQuadMeansByLength = [longestShort]func(dst, spans, values, indices, x unsafe.Pointer, apart, count int64){
	shortQuadMeans[[1]byte], shortQuadMeans[[2]byte], shortQuadMeans[[3]byte], shortQuadMeans[[4]byte], shortQuadMeans[[5]byte], shortQuadMeans[[6]byte],
	shortQuadMeans[[7]byte], shortQuadMeans[[8]byte], shortQuadMeans[[9]byte], shortQuadMeans[[10]byte], shortQuadMeans[[11]byte], shortQuadMeans[[12]byte],
}

func shortQuadMeans[Length any](dst, spans, values, indices, x unsafe.Pointer, apart, count int64) {
	n := Constant[Length]()
	for r := range count {
		p, c := spanAt(spans, r).start(values, indices)
		weight, first := Splat(Number(p, 0)), quadAt(x, c, 0)
		front, back := weight.Mul(Load(first, 0)), weight.Mul(Load(first, 2))
		if n > 1 {
			front, back = addTerm(front, back, Number(p, 1), quadAt(x, c, 1))
		}
		if n > 2 {
			front, back = addTerm(front, back, Number(p, 2), quadAt(x, c, 2))
		}
		if n > 3 {
			front, back = addTerm(front, back, Number(p, 3), quadAt(x, c, 3))
		}
		if n > 4 {
			front, back = addTerm(front, back, Number(p, 4), quadAt(x, c, 4))
		}
		if n > 5 {
			front, back = addTerm(front, back, Number(p, 5), quadAt(x, c, 5))
		}
		if n > 6 {
			front, back = addTerm(front, back, Number(p, 6), quadAt(x, c, 6))
		}
		if n > 7 {
			front, back = addTerm(front, back, Number(p, 7), quadAt(x, c, 7))
		}
		if n > 8 {
			front, back = addTerm(front, back, Number(p, 8), quadAt(x, c, 8))
		}
		if n > 9 {
			front, back = addTerm(front, back, Number(p, 9), quadAt(x, c, 9))
		}
		if n > 10 {
			front, back = addTerm(front, back, Number(p, 10), quadAt(x, c, 10))
		}
		if n > 11 {
			front, back = addTerm(front, back, Number(p, 11), quadAt(x, c, 11))
		}
		storeApart(unsafe.Add(dst, 8*r), apart, front, back)
	}
}

// storeApart writes a row's four means, each in its own product.
func storeApart(dst unsafe.Pointer, apart int64, front, back Lanes) {
	SetNumber(dst, 0, Low(front))
	SetNumber(dst, apart, High(front))
	SetNumber(dst, 2*apart, Low(back))
	SetNumber(dst, 3*apart, High(back))
}

func quadAt(x, columns unsafe.Pointer, k int64) unsafe.Pointer {
	return unsafe.Add(x, Index(columns, k)*32)
}

func addTerm(front, back Lanes, weight float64, quad unsafe.Pointer) (Lanes, Lanes) {
	w := Splat(weight)
	return front.Add(w.Mul(Load(quad, 0))), back.Add(w.Mul(Load(quad, 2)))
}

func (m *Matrix) longQuadMeans(dst []float64, v []Quad, from, to int) {
	values, indices, apart := Offset(m.values, 0), Offset(m.indices, 0), int64(len(m.spans))
	for r := from; r < to; r++ {
		s := &m.spans[r]
		if p, c := s.start(values, indices); s.run < 0 {
			longQuadMean[[0]byte](Offset(dst, r), p, c, Offset(v, 0), apart, int64(s.length))
		} else {
			longQuadMean[[1]byte](Offset(dst, r), p, c, Offset(v, int(s.run)), apart, int64(s.length))
		}
	}
}

// longQuadMean reads no column of a run, for which x starts at the first.
func longQuadMean[Run any](dst, p, c, x unsafe.Pointer, apart, n int64) {
	front, back, run := Splat(0), Splat(0), Constant[Run]() == 1
	for ; n >= 4; n -= 4 {
		x0, x1, x2, x3 := x, unsafe.Add(x, 32), unsafe.Add(x, 64), unsafe.Add(x, 96)
		if run {
			x = unsafe.Add(x, 128)
		} else {
			x0, x1, x2, x3 = quadAt(x, c, 0), quadAt(x, c, 1), quadAt(x, c, 2), quadAt(x, c, 3)
		}
		// Four terms are summed apart, so that none waits on the total.
		w0, w1, w2, w3 := Splat(Number(p, 0)), Splat(Number(p, 1)), Splat(Number(p, 2)), Splat(Number(p, 3))
		front = front.Add(w0.Mul(Load(x0, 0)).Add(w1.Mul(Load(x1, 0))).Add(w2.Mul(Load(x2, 0)).Add(w3.Mul(Load(x3, 0)))))
		back = back.Add(w0.Mul(Load(x0, 2)).Add(w1.Mul(Load(x1, 2))).Add(w2.Mul(Load(x2, 2)).Add(w3.Mul(Load(x3, 2)))))
		p, c = unsafe.Add(p, 32), unsafe.Add(c, 16)
	}
	for k := range n {
		at := unsafe.Add(x, 32*k)
		if !run {
			at = quadAt(x, c, k)
		}
		front, back = addTerm(front, back, Number(p, k), at)
	}
	storeApart(dst, apart, front, back)
}

// Interleave sets dst[i] to factor times entry i of each of the four vectors.
func Interleave(dst []Quad, factor float64, v0, v1, v2, v3 []float64) {
	Need(len(v0) == len(dst) && len(v1) == len(dst) && len(v2) == len(dst) && len(v3) == len(dst))
	out, p0, p1, p2, p3, f := Offset(dst, 0), Offset(v0, 0), Offset(v1, 0), Offset(v2, 0), Offset(v3, 0), Splat(factor)
	for i := range int64(len(dst)) {
		Store(out, 4*i, Join(Number(p0, i), Number(p1, i)).Mul(f))
		Store(out, 4*i+2, Join(Number(p2, i), Number(p3, i)).Mul(f))
	}
}
