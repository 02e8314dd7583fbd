package kernel

import "unsafe"

// Means sets dst[r] to the mean of v under each distinct row r. Here and in
// the other products v must be finite, because a row may hold zeros.
func (m *Matrix) Means(dst, v []float64, pace *Pace) {
	// Most recursions start from 0.
	if work := m.meansInto(dst, v); allZero(v) {
		clear(dst)
	} else {
		m.everyRow(pace, work)
	}
}

func allZero(v []float64) bool { return v[0] == 0 && v[len(v)/2] == 0 && MaxAbs(v) == 0 }

// MeansIn is Means for the rows in set alone, with the same bits.
func (m *Matrix) MeansIn(dst, v []float64, set *RowSet, pace *Pace) {
	need(set.matrix == m)
	m.listedRows(set.sorted(), pace, m.meansInto(dst, v))
}

// Mean returns the mean of v under row i of the matrix, with the same bits as Means.
func (m *Matrix) Mean(i int, v []float64) float64 {
	need(len(v) == m.Columns)
	mean, r := [1]float64{}, m.RowOf[i]
	m.meansOfClass(m.spans[r].class(), offset(mean[:], 0), offset(m.spans, int(r)), offset(v, 0), counting[:1])
	return mean[0]
}

func (m *Matrix) meansInto(dst, v []float64) blockWork {
	need(len(dst) == len(m.spans) && len(v) == m.Columns)
	return func(class, first int, rows []int32) {
		m.meansOfClass(class, offset(dst, first), offset(m.spans, first), offset(v, 0), rows)
	}
}

func (m *Matrix) meansOfClass(class int, dst, spans, x unsafe.Pointer, rows []int32) {
	values, indices := offset(m.values, 0), offset(m.indices, 0)
	switch class {
	case 1:
		shortMeans[[1]byte](dst, spans, values, indices, x, rows)
	case 2:
		shortMeans[[2]byte](dst, spans, values, indices, x, rows)
	case 3:
		shortMeans[[3]byte](dst, spans, values, indices, x, rows)
	case 4:
		shortMeans[[4]byte](dst, spans, values, indices, x, rows)
	case 5:
		shortMeans[[5]byte](dst, spans, values, indices, x, rows)
	case 6:
		shortMeans[[6]byte](dst, spans, values, indices, x, rows)
	case 7:
		shortMeans[[7]byte](dst, spans, values, indices, x, rows)
	case 8:
		shortMeans[[8]byte](dst, spans, values, indices, x, rows)
	case 9:
		shortMeans[[9]byte](dst, spans, values, indices, x, rows)
	case 10:
		shortMeans[[10]byte](dst, spans, values, indices, x, rows)
	case 11:
		shortMeans[[11]byte](dst, spans, values, indices, x, rows)
	case 12:
		shortMeans[[12]byte](dst, spans, values, indices, x, rows)
	default:
		for _, r := range rows {
			s := spanAt(spans, int64(r))
			if p, c := s.start(values, indices); class == runClass {
				setNumber(dst, int64(r), dot(p, unsafe.Add(x, int64(s.run)*8), int64(s.length)))
			} else {
				setNumber(dst, int64(r), scatteredDot(p, c, x, int64(s.length)))
			}
		}
	}
}

// shortMeans is compiled once for each length, and its tests on n then vanish.
func shortMeans[Length any](dst, spans, values, indices, x unsafe.Pointer, rows []int32) {
	n := constant[Length]()
	for _, r := range rows {
		p, c := spanAt(spans, int64(r)).start(values, indices)
		sum := 0.0
		if n > 1 {
			pairs := twoTerms(p, c, x, 0)
			if n > 3 {
				pairs = pairs.Add(twoTerms(p, c, x, 2))
			}
			if n > 5 {
				pairs = pairs.Add(twoTerms(p, c, x, 4))
			}
			if n > 7 {
				pairs = pairs.Add(twoTerms(p, c, x, 6))
			}
			if n > 9 {
				pairs = pairs.Add(twoTerms(p, c, x, 8))
			}
			if n > 11 {
				pairs = pairs.Add(twoTerms(p, c, x, 10))
			}
			sum = low(pairs) + high(pairs)
		}
		if n%2 == 1 {
			sum += term(p, c, x, n-1)
		}
		setNumber(dst, int64(r), sum)
	}
}

func scatteredDot(p, c, x unsafe.Pointer, n int64) float64 {
	sum := 0.0
	for ; n >= 8; n -= 8 {
		sum += (term(p, c, x, 0) + term(p, c, x, 1) + (term(p, c, x, 2) + term(p, c, x, 3))) +
			(term(p, c, x, 4) + term(p, c, x, 5) + (term(p, c, x, 6) + term(p, c, x, 7)))
		p, c = unsafe.Add(p, 64), unsafe.Add(c, 32)
	}
	for ; n >= 2; n -= 2 {
		sum += term(p, c, x, n-1) + term(p, c, x, n-2)
	}
	if n == 1 {
		sum += term(p, c, x, 0)
	}
	return sum
}

// term is entry k of a row times its entry of x. The conversion forbids fusing.
func term(p, c, x unsafe.Pointer, k int64) float64 {
	return float64(number(p, k) * number(x, index(c, k)))
}

// twoTerms is term for entries k and k+1.
func twoTerms(p, c, x unsafe.Pointer, k int64) lanes { return load(p, k).Mul(twoValues(x, c, k, k+1)) }

func dot(p, x unsafe.Pointer, n int64) float64 {
	s0, s1, s2, s3 := splat(0), splat(0), splat(0), splat(0)
	for ; n >= 16; n -= 16 {
		s0 = s0.Add(load(p, 0).Mul(load(x, 0)).Add(load(p, 2).Mul(load(x, 2))))
		s1 = s1.Add(load(p, 4).Mul(load(x, 4)).Add(load(p, 6).Mul(load(x, 6))))
		s2 = s2.Add(load(p, 8).Mul(load(x, 8)).Add(load(p, 10).Mul(load(x, 10))))
		s3 = s3.Add(load(p, 12).Mul(load(x, 12)).Add(load(p, 14).Mul(load(x, 14))))
		p, x = unsafe.Add(p, 128), unsafe.Add(x, 128)
	}
	s0 = s0.Add(s1).Add(s2.Add(s3))
	for ; n >= 2; n -= 2 {
		s0 = s0.Add(load(p, 0).Mul(load(x, 0)))
		p, x = unsafe.Add(p, 16), unsafe.Add(x, 16)
	}
	sum := low(s0) + high(s0)
	if n == 1 {
		sum += float64(number(p, 0) * number(x, 0))
	}
	return sum
}
