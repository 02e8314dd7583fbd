package kernel

// Push sets dst to the law that follows when mass[r] moves by each distinct row r.
func (m *Matrix) Push(dst, mass []float64, pace *Pace) {
	need(len(dst) == m.Columns && len(mass) == len(m.spans))
	clear(dst)
	pace.Blocks(len(mass), m.entries, func(from, to int) {
		for r := from; r < to; r++ {
			if mass[r] != 0 {
				m.AddRow(dst, r, mass[r])
			}
		}
	})
}

// AddRow adds weight times distinct row r to dst.
func (m *Matrix) AddRow(dst []float64, r int, weight float64) {
	need(len(dst) == m.Columns)
	s := m.spans[r]
	p, c, y := offset(m.values, int(s.value)), offset(m.indices, int(s.index)), offset(dst, 0)
	k, n := int64(0), int64(s.length)
	if s.run >= 0 {
		w, run := splat(weight), offset(dst, int(s.run))
		for ; k+8 <= n; k += 8 {
			store(run, k, load(run, k).Add(w.Mul(load(p, k))))
			store(run, k+2, load(run, k+2).Add(w.Mul(load(p, k+2))))
			store(run, k+4, load(run, k+4).Add(w.Mul(load(p, k+4))))
			store(run, k+6, load(run, k+6).Add(w.Mul(load(p, k+6))))
		}
	}
	for ; k < n; k++ {
		j := index(c, k)
		setNumber(y, j, number(y, j)+float64(weight*number(p, k)))
	}
}
