package kernel

import "unsafe"

// Quad is one entry of four vectors that go through a matrix together.
type Quad [4]float64

// QuadMeans is Means for four vectors in one pass over the matrix.
func (m *Matrix) QuadMeans(dst, v []Quad, pace *Pace) {
	need(len(dst) == len(m.spans) && len(v) == m.Columns)
	values, indices, x := offset(m.values, 0), offset(m.indices, 0), offset(v, 0)
	if m.entries >= 4*len(v) && allZero(unsafe.Slice((*float64)(x), 4*len(v))) {
		clear(dst)
		return
	}
	m.everyRow(pace, func(class, first int, rows []int32) {
		out, spans := offset(dst, first), offset(m.spans, first)
		switch class {
		case 1:
			shortQuadMeans[[1]byte](out, spans, values, indices, x, rows)
		case 2:
			shortQuadMeans[[2]byte](out, spans, values, indices, x, rows)
		case 3:
			shortQuadMeans[[3]byte](out, spans, values, indices, x, rows)
		case 4:
			shortQuadMeans[[4]byte](out, spans, values, indices, x, rows)
		case 5:
			shortQuadMeans[[5]byte](out, spans, values, indices, x, rows)
		case 6:
			shortQuadMeans[[6]byte](out, spans, values, indices, x, rows)
		case 7:
			shortQuadMeans[[7]byte](out, spans, values, indices, x, rows)
		case 8:
			shortQuadMeans[[8]byte](out, spans, values, indices, x, rows)
		case 9:
			shortQuadMeans[[9]byte](out, spans, values, indices, x, rows)
		case 10:
			shortQuadMeans[[10]byte](out, spans, values, indices, x, rows)
		case 11:
			shortQuadMeans[[11]byte](out, spans, values, indices, x, rows)
		case 12:
			shortQuadMeans[[12]byte](out, spans, values, indices, x, rows)
		default:
			m.longQuadMeans(dst, v, first+int(rows[0]), first+int(rows[0])+len(rows))
		}
	})
}

func shortQuadMeans[Length any](dst, spans, values, indices, x unsafe.Pointer, rows []int32) {
	n := constant[Length]()
	for _, r := range rows {
		p, c := spanAt(spans, int64(r)).start(values, indices)
		front, back := splat(0), splat(0)
		front, back = addTerm(front, back, number(p, 0), quadAt(x, c, 0))
		if n > 1 {
			front, back = addTerm(front, back, number(p, 1), quadAt(x, c, 1))
		}
		if n > 2 {
			front, back = addTerm(front, back, number(p, 2), quadAt(x, c, 2))
		}
		if n > 3 {
			front, back = addTerm(front, back, number(p, 3), quadAt(x, c, 3))
		}
		if n > 4 {
			front, back = addTerm(front, back, number(p, 4), quadAt(x, c, 4))
		}
		if n > 5 {
			front, back = addTerm(front, back, number(p, 5), quadAt(x, c, 5))
		}
		if n > 6 {
			front, back = addTerm(front, back, number(p, 6), quadAt(x, c, 6))
		}
		if n > 7 {
			front, back = addTerm(front, back, number(p, 7), quadAt(x, c, 7))
		}
		if n > 8 {
			front, back = addTerm(front, back, number(p, 8), quadAt(x, c, 8))
		}
		if n > 9 {
			front, back = addTerm(front, back, number(p, 9), quadAt(x, c, 9))
		}
		if n > 10 {
			front, back = addTerm(front, back, number(p, 10), quadAt(x, c, 10))
		}
		if n > 11 {
			front, back = addTerm(front, back, number(p, 11), quadAt(x, c, 11))
		}
		store(dst, 4*int64(r), front)
		store(dst, 4*int64(r)+2, back)
	}
}

func quadAt(x, columns unsafe.Pointer, k int64) unsafe.Pointer {
	return unsafe.Add(x, index(columns, k)*32)
}

func addTerm(front, back lanes, weight float64, quad unsafe.Pointer) (lanes, lanes) {
	w := splat(weight)
	return front.Add(w.Mul(load(quad, 0))), back.Add(w.Mul(load(quad, 2)))
}

func (m *Matrix) longQuadMeans(dst, v []Quad, from, to int) {
	values, indices := offset(m.values, 0), offset(m.indices, 0)
	for r := from; r < to; r++ {
		s, next := &m.spans[r], &m.spans[min(r+1, to-1)]
		p, c := s.start(values, indices)
		if s != next && s.run >= 0 && s.run == next.run && s.length == next.length {
			twoRunMeans(offset(dst, r), p, offset(m.values, int(next.value)), offset(v, int(s.run)), int64(s.length))
			r++
		} else {
			scatteredQuadMeans(offset(dst, r), p, c, offset(v, 0), int64(s.length))
		}
	}
}

func scatteredQuadMeans(dst, p, c, x unsafe.Pointer, n int64) {
	front, back := splat(0), splat(0)
	for ; n >= 4; n -= 4 {
		front, back = addTerm(front, back, number(p, 0), quadAt(x, c, 0))
		front, back = addTerm(front, back, number(p, 1), quadAt(x, c, 1))
		front, back = addTerm(front, back, number(p, 2), quadAt(x, c, 2))
		front, back = addTerm(front, back, number(p, 3), quadAt(x, c, 3))
		p, c = unsafe.Add(p, 32), unsafe.Add(c, 16)
	}
	for k := range n {
		front, back = addTerm(front, back, number(p, k), quadAt(x, c, k))
	}
	store(dst, 0, front)
	store(dst, 2, back)
}

// twoRunMeans shares each load of x between two rows, which leaves the multiplier as the limit.
func twoRunMeans(dst, p, q, x unsafe.Pointer, n int64) {
	pFront, pBack, qFront, qBack := splat(0), splat(0), splat(0), splat(0)
	for ; n >= 4; n -= 4 {
		p0, p1, q0, q1 := splat(number(p, 0)), splat(number(p, 1)), splat(number(q, 0)), splat(number(q, 1))
		x0, x1, y0, y1 := load(x, 0), load(x, 4), load(x, 2), load(x, 6)
		pFront, pBack = pFront.Add(p0.Mul(x0).Add(p1.Mul(x1))), pBack.Add(p0.Mul(y0).Add(p1.Mul(y1)))
		qFront, qBack = qFront.Add(q0.Mul(x0).Add(q1.Mul(x1))), qBack.Add(q0.Mul(y0).Add(q1.Mul(y1)))
		p0, p1, q0, q1 = splat(number(p, 2)), splat(number(p, 3)), splat(number(q, 2)), splat(number(q, 3))
		x0, x1, y0, y1 = load(x, 8), load(x, 12), load(x, 10), load(x, 14)
		pFront, pBack = pFront.Add(p0.Mul(x0).Add(p1.Mul(x1))), pBack.Add(p0.Mul(y0).Add(p1.Mul(y1)))
		qFront, qBack = qFront.Add(q0.Mul(x0).Add(q1.Mul(x1))), qBack.Add(q0.Mul(y0).Add(q1.Mul(y1)))
		p, q, x = unsafe.Add(p, 32), unsafe.Add(q, 32), unsafe.Add(x, 128)
	}
	for k := range n {
		wp, wq, front, back := splat(number(p, k)), splat(number(q, k)), load(x, 4*k), load(x, 4*k+2)
		pFront, pBack = pFront.Add(wp.Mul(front)), pBack.Add(wp.Mul(back))
		qFront, qBack = qFront.Add(wq.Mul(front)), qBack.Add(wq.Mul(back))
	}
	store(dst, 0, pFront)
	store(dst, 2, pBack)
	store(dst, 4, qFront)
	store(dst, 6, qBack)
}
